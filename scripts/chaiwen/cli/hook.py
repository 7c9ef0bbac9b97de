"""`hook`: answers a Claude Code event that scripts/hook.py has found to concern us."""

import json
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from chaiwen.cli.common import echo_json
from chaiwen.engine.subagents import Task, collect, find_task
from chaiwen.stages.job import EXTRACTOR

Event = dict[str, Any]
Response = dict[str, object]

_MOST_FAULTS = 30
_REPAIR = "回答没有通过检查。请改正下面的问题，再给出完整的回答："


def _listing(heading: str, faults: Sequence[str]) -> str:
    rest = [f"……另有 {len(faults) - _MOST_FAULTS} 处"] if faults[_MOST_FAULTS:] else []
    return "\n".join([heading, *(f"- {fault}" for fault in faults[:_MOST_FAULTS]), *rest])


def _block(reason: str) -> Response:
    return {"decision": "block", "reason": reason}


def _before_tool(**output: object) -> Response:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}}


def _deny(reason: str) -> Response:
    return _before_tool(permissionDecision="deny", permissionDecisionReason=reason)


def _task_of(transcript: Path) -> Task | None:
    """No event repeats an agent's prompt. It is in the transcript, which the client writes with a short delay."""
    for _ in range(20):
        with suppress(FileNotFoundError, ValueError), transcript.open("rb") as file:
            for row in map(json.loads, file):
                if row.get("type") == "user":
                    said = row["message"]["content"]
                    return find_task(said if isinstance(said, str) else "\n".join(b.get("text", "") for b in said))
        time.sleep(0.1)
    raise FileNotFoundError(f"读不到子代理的记录「{transcript}」")


def _agent_starts(event: Event) -> Response:
    given = event["tool_input"]
    if not (task := find_task(str(given.get("prompt")))):
        return {}
    if not task.is_open:
        return _deny("这项任务已经答过，或材料变了。请运行 next 重新领取。")
    return _before_tool(updatedInput=given | {"prompt": task.briefing(), "model": task.model})


def _agent_ends(event: Event) -> Response:
    """The agent's last message goes to the main conversation, so it gets one more turn, in which to say little."""
    from chaiwen.stages.summary.unsourced import answer_faults

    answer = event.get("last_assistant_message") or ""
    if task := _task_of(Path(event["agent_transcript_path"])):
        if not task.awaits(answer):
            return {}
        receipt, faults = collect(task, answer)
        return _block(_listing(_REPAIR, faults) if faults else f"程序已处理你的回答。现在只回复下面这一行：\n{receipt}")
    if event["agent_type"].endswith(EXTRACTOR) and not event.get("stop_hook_active"):
        return _block(_listing(_REPAIR, faults)) if (faults := answer_faults(answer)) else {}
    return {}


def _agent_hands_back(event: Event) -> Response:
    """Where the client gives agents this tool, they report through it and not by their last message."""
    given, folder = event["tool_input"], Path(event["transcript_path"]).with_suffix("") / "subagents"
    task = _task_of(folder / f"agent-{event['agent_id']}.jsonl")
    if not (task and isinstance(given.get("message"), str) and task.awaits(given["message"])):
        return {}
    receipt, faults = collect(task, given["message"])
    return _deny(_listing(_REPAIR, faults)) if faults else _before_tool(updatedInput=given | {"message": receipt})


def _file_written(event: Event) -> Response:
    path = Path(event["cwd"], event["tool_input"]["file_path"])
    if path.suffix == ".json":
        from chaiwen.ledger.written import faults_of

        faults = faults_of(path)
    else:
        from chaiwen.stages.summary.files import check_files

        faults = [fault for verdict in check_files([path]) for fault in verdict.faults]
    return _block(_listing(f"{path.name} 已写入，但没有通过检查：", faults)) if faults else {}


@click.command(hidden=True)
def hook() -> None:
    """处理标准输入里的一个 Claude Code 钩子事件。"""
    event = json.loads(sys.stdin.buffer.read())
    match event["hook_event_name"], event.get("tool_name"):
        case "PreToolUse", "Agent":
            echo_json(_agent_starts(event))
        case "PreToolUse", "SubagentHandback":
            echo_json(_agent_hands_back(event))
        case "SubagentStop", _:
            echo_json(_agent_ends(event))
        case "PostToolUse", _:
            echo_json(_file_written(event))
        case _:
            echo_json({})
