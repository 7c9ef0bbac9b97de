"""The entry point of every Claude Code hook. It sorts out unrelated events before anything slow is imported.

It always exits with 0, since hooks.json takes any other status for a missing Python and tries the next one.
Old interpreters must be able to parse this file.
"""

import json
import os
import re
import sys

AGENT = re.compile(r"(chaiwen:)?(chapter-extractor|story-analyst)")
CHECKED = re.compile(
    r"(^|[\\/])(第\d+章_摘要\.md|\.webnovel[\\/]tmp[\\/](extraction|fulfillment|disambiguation)_result\.json)$"
)
UNFINISHED = {"pending": "还没拆完", "paused_after_stage1": "已拆完黄金三章"}


def concerns_us(event: "dict[str, object]") -> bool:
    given = event.get("tool_input")
    given = given if isinstance(given, dict) else {}
    if event.get("hook_event_name") == "PostToolUse":
        return bool(CHECKED.search(str(given.get("file_path"))))
    return bool(AGENT.fullmatch(str(given.get("subagent_type") or event.get("agent_type"))))


def notice(event: "dict[str, object]", text: str) -> "dict[str, object]":
    """For the author, and for the model too. At SubagentStop, context would send the agent back to work."""
    name = event.get("hook_event_name")
    context = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    return {"systemMessage": text, **({} if name == "SubagentStop" else context)}


def unfinished_book(project: str) -> str:
    """Reads only the top of each progress file: walking a long book's jobs takes seconds."""
    from pathlib import Path

    found = []
    for path in Path(project, "拆文库").glob("*/_progress.md"):
        try:
            with path.open(encoding="utf-8", errors="replace") as file:
                state = re.search(r"最终状态\W+(\w+)", file.read(2_000))
            if state and state[1] in UNFINISHED:
                found.append((path.stat().st_mtime, path.parent.name, UNFINISHED[state[1]]))
        except OSError:
            continue
    if not found:
        return ""
    _, name, words = max(found)
    others = f"（另有 {len(found) - 1} 本没拆完）" if found[1:] else ""
    return f"《{name}》{words}{others}。想接着拆，输入 /story-long-analyze 拆文库/{name}"


def delegate(event: "dict[str, object]") -> object:
    import subprocess
    from pathlib import Path

    command = [sys.executable, str(Path(__file__).with_name("run.py")), "hook"]
    env = {**os.environ, "CHAIWEN_NO_INSTALL": "1"}
    done = subprocess.run(command, input=json.dumps(event).encode(), env=env, capture_output=True)
    if not done.returncode:
        return json.loads(done.stdout)
    reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return notice(event, f"chaiwen 的自动检查没有运行：{reason or done.returncode}")


def respond(event: "dict[str, object]") -> object:
    if event.get("hook_event_name") == "SessionStart":
        line = unfinished_book(str(event.get("cwd", ".")))
        return line and notice(event, line)
    return concerns_us(event) and delegate(event)


if __name__ == "__main__":
    try:
        response = respond(json.loads(sys.stdin.buffer.read()))
    except (OSError, ValueError, AttributeError) as error:
        response = {"systemMessage": f"chaiwen 的钩子没有运行：{error}"}
    if response:
        print(json.dumps(response))
