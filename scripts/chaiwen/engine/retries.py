"""What follows a failed attempt: the same model after a failed call, Sonnet after a failed check, each once."""

from collections.abc import Sequence

from chaiwen.engine.runner import Request
from chaiwen.library.results import Attempt
from chaiwen.stages.job import Failure, Job
from chaiwen.stages.packets import LIMIT, within
from chaiwen.stages.prompts import instructions

STRONGER_MODEL = "sonnet"
SKIPPED = "⚠️ 跳过"


def next_request(job: Job[object], attempts: Sequence[Attempt]) -> Request | None:
    """None once the retries are used up."""
    refused = [attempt for attempt in attempts if attempt.outcome == "check_failed"]
    if len(refused) > 1 or sum(attempt.outcome == "call_failed" for attempt in attempts) > 1:
        return None
    given = instructions(job.agent, job.kind)
    if not refused:
        return Request(job.id, len(attempts) + 1, given.model, given.prompt, job.packet)
    faults = "\n".join(within(1_500, (f"- {fault}" for fault in refused[0].faults)))
    packet = f"{job.packet}\n\n## 上一次的回答没有通过检查，请改正后给出完整的回答\n{faults}"
    earlier = "\n".join(f"> {line}" for line in refused[0].answer.splitlines())
    quoted = f"{packet}\n\n## 上一次的回答\n{earlier}"
    return Request(job.id, len(attempts) + 1, STRONGER_MODEL, given.prompt, quoted if len(quoted) <= LIMIT else packet)


def mark(attempts: Sequence[Attempt]) -> str:
    """How `_progress.md` records an accepted answer."""
    if any(attempt.outcome == "check_failed" for attempt in attempts):
        return "retry_sonnet"
    return "retry_same_model" if len(attempts) > 1 else "success"


def failure(job: Job[object], attempts: Sequence[Attempt]) -> Failure:
    last = attempts[-1]
    kind = "质量失败" if last.outcome == "check_failed" else "执行失败"
    tried = "、".join(attempt.model for attempt in attempts)
    return Failure(job.stage, job.label, kind, "；".join(within(300, last.faults[:3])), f"{SKIPPED}（已试 {tried}）")
