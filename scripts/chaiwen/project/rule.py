"""The permission rule that lets the launcher, and nothing else, run without a prompt.

It names one version's launcher in full. A `*` in place of the version would survive upgrades, but would
leave it to each client's pattern matching what else is allowed. Setup moves the rule to the new version instead.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from chaiwen.errors import ChaiwenError
from chaiwen.project.finding import RUN_SETUP, Finding, fault, fine, note
from chaiwen.project.record import read_record, update_record
from chaiwen.project.settings import SETTINGS, read_settings
from chaiwen.stages.prompts import PLUGIN

LAUNCHER = PLUGIN / "scripts" / "run.py"


def interpreters(platform: str = sys.platform) -> tuple[str, ...]:
    """What the skills call Python."""
    return ("py -3", "python") if platform == "win32" else ("python3",)


def rules_for(launcher: str, platform: str = sys.platform) -> list[str]:
    """One rule, in each spelling that the platform needs. None, if the path would be read as more than a path."""
    if re.search(r'[*"$`\\]', launcher):
        return []
    escaped = re.sub(r"[()]", r"\\\g<0>", launcher)
    tools = ("Bash", "PowerShell") if platform == "win32" else ("Bash",)
    return [f'{tool}({python} "{escaped}" *)' for tool in tools for python in interpreters(platform)]


def allow(folder: Path) -> list[str]:
    if not (wanted := _wanted()):
        raise ChaiwenError(_why_no_rule())
    return _replace(folder, wanted)


def renew(folder: Path) -> list[str]:
    """The author's consent lasts as long as our rule stays in the settings."""
    wanted = _wanted()
    return _replace(folder, wanted) if wanted and _ours(folder) else []


def revoke(folder: Path) -> list[str]:
    return _replace(folder, [])


def check(folder: Path) -> Iterator[Finding]:
    allowed, wanted = read_settings(folder).allowed, _wanted()
    if not wanted:
        yield note(_why_no_rule())
    elif all(rule in allowed for rule in wanted):
        yield fine("权限规则已添加，运行拆文命令不必逐次确认。")
    elif _ours(folder):
        yield fault(f"权限规则指向插件的旧位置（升级后会这样），拆文时又要逐次确认。请{RUN_SETUP} 更新。")
    else:
        yield note(
            f"还没有权限规则，拆长书时可能中途停下来等确认。{RUN_SETUP} 并同意添加（即 setup --allow），"
            f"会在 {SETTINGS.as_posix()} 里放行：" + "".join(f"\n    {rule}" for rule in wanted)
        )


def launcher_path() -> str:
    """The client compares text, so a path that we were started by is kept as typed, with its links unresolved."""
    typed = Path(sys.argv[0])
    return (typed if typed.is_absolute() and typed.resolve() == LAUNCHER else LAUNCHER).as_posix()


def _wanted() -> list[str]:
    return rules_for(launcher_path()) if LAUNCHER.is_file() else []


def _why_no_rule() -> str:
    if not LAUNCHER.is_file():
        return f"权限规则只对插件有用。要添加或检查它，请在 Claude Code 里{RUN_SETUP}。"
    return f'插件的路径「{PLUGIN}」含有 * " $ ` \\ 之一，写不出安全的权限规则。请把插件装到别的位置。'


def _ours(folder: Path) -> list[str]:
    recorded = read_record(folder).rules
    return [rule for rule in read_settings(folder).allowed if rule in recorded]


def _replace(folder: Path, wanted: Sequence[str]) -> list[str]:
    """A rule that the author wrote stays the author's, even if it reads the same as ours."""
    settings, ours = read_settings(folder), _ours(folder)
    dropped = [rule for rule in ours if rule not in wanted]
    added = [rule for rule in wanted if rule not in settings.allowed]
    settings.save([rule for rule in settings.allowed if rule not in dropped] + added)
    update_record(folder, rules=tuple(rule for rule in wanted if rule in ours or rule in added))
    return [f"已移除权限规则 {rule}" for rule in dropped] + [f"已添加权限规则 {rule}" for rule in added]
