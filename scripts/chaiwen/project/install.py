"""Sets a folder up, or undoes that. Each returns what it changed.

The settings come first, so that a file which must be refused leaves the whole folder as it was.
"""

from contextlib import suppress
from pathlib import Path

from chaiwen.project import agents, rule
from chaiwen.project.settings import read_settings


def install(folder: Path, allow: bool) -> list[str]:
    read_settings(folder)
    return (rule.allow(folder) if allow else rule.renew(folder)) + agents.deploy(folder)


def uninstall(folder: Path) -> list[str]:
    changes = rule.revoke(folder) + agents.withdraw(folder)
    if changes:
        for made in (agents.AGENTS, agents.AGENTS.parent):
            with suppress(OSError):  # It holds something of the author's.
                (folder / made).rmdir()
    return changes
