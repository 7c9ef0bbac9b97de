"""Copies of the plugin's agents in `.claude/agents/`. A copy that differs from what we wrote is the author's.

No newer version goes beside such a copy, as it would in a library: the client would load both under one name.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from chaiwen.library.files import digest, write_atomic
from chaiwen.library.shelf import text_hash
from chaiwen.project.finding import RUN_SETUP, Finding, fault, fine, note
from chaiwen.project.record import read_record, update_record
from chaiwen.project.rule import LAUNCHER, launcher_path
from chaiwen.stages.prompts import PLUGIN

AGENTS = Path(".claude", "agents")
_PLUGINS_COMMAND = 'python3 "${CLAUDE_PLUGIN_ROOT}/scripts/run.py"'


def deploy(folder: Path) -> list[str]:
    return _match(folder, _originals())


def withdraw(folder: Path) -> list[str]:
    return _match(folder, {})


def check(folder: Path) -> Iterator[Finding]:
    originals, written = _originals(), read_record(folder).agents
    for name in sorted(originals.keys() | written.keys()):
        found, current = text_hash(folder / AGENTS / name), digest(originals[name]) if name in originals else None
        if found == current:
            if found:
                yield fine(f"子代理 {name} 是最新的。")
        elif found is None:
            yield note(f"子代理 {name} 还没部署，插件自带的那份照样能用。{RUN_SETUP} 可以部署。")
        elif found == written.get(name):
            yield fault(f"子代理 {name} 是旧版本的。请{RUN_SETUP} 更新。")
        else:
            yield note(f"子代理 {name} 被改过或来自别的工具，保持原样。想换成插件的版本，就删掉它再{RUN_SETUP}。")


def _originals() -> dict[str, str]:
    """The client fills in the plugin's folder only in the plugin's own files, so a copy must spell it out."""
    command = f'python3 "{launcher_path()}"' if LAUNCHER.is_file() else "chaiwen"
    agents = (PLUGIN / "agents").glob("*.md")
    return {path.name: path.read_text("utf-8").replace(_PLUGINS_COMMAND, command) for path in agents}


def _match(folder: Path, originals: Mapping[str, str]) -> list[str]:
    """Makes our copies equal to `originals`, and says what changed."""
    written = read_record(folder).agents
    ours, changes = {}, []
    for name in sorted(originals.keys() | {path.name for path in (folder / AGENTS).glob("*.md")}):
        copy, original = folder / AGENTS / name, originals.get(name)
        found = text_hash(copy)
        untouched = found is not None and found == written.get(name)
        if original is None:
            if untouched:
                copy.unlink()
                changes.append(f"已移除子代理 {name}。")
            elif name in written:
                changes.append(f"子代理 {name} 被改过，没有移除。")
        elif found == (current := digest(original)):
            ours[name] = current
        elif found is None or untouched:
            write_atomic(copy, original)
            ours[name] = current
            changes.append(f"已{'更新' if found else '部署'}子代理 {name}。")
        elif name in written:
            ours[name] = written[name]
    update_record(folder, agents=ours)
    return changes
