"""What follows a failed attempt, each once: the same model after a failed call or for faulty lines, then Sonnet."""

from collections.abc import Sequence

from chaiwen.engine.runner import Request
from chaiwen.engine.settings import LARGE, SMALL
from chaiwen.library.results import Attempt
from chaiwen.stages.job import Failure, Job
from chaiwen.stages.packets import LIMIT, within
from chaiwen.stages.prompts import instructions

SKIPPED = "⚠️ 跳过"
REPAIR_HEADING = "\n\n## 上一次的回答有几处问题"


def _listed(faults: Sequence[str]) -> str:
    return "\n".join(within(1_500, (f"- {fault}" for fault in faults)))


def repair_note(job: Job[object], refused: Attempt) -> str:
    """What follows the packet when the same model is to redo some lines. Empty if the answer cannot be repaired so."""
    lines = job.repair and job.repair.request(refused.answer)
    note = f"{REPAIR_HEADING}\n{_listed(refused.faults)}\n\n## 上一次的回答\n{lines}"
    return note if lines and len(job.packet) + len(note) <= LIMIT else ""


def whole_answer(job: Job[object], attempts: Sequence[Attempt]) -> str:
    """The last answer given, with the one that it repairs worked in."""
    *earlier, last = (attempt for attempt in attempts if attempt.outcome != "call_failed")
    if job.repair and earlier and earlier[-1].outcome == "sent_back" and repair_note(job, earlier[-1]):
        return job.repair.apply(earlier[-1].answer, last.answer)
    return last.answer


def next_request(job: Job[object], attempts: Sequence[Attempt]) -> Request | None:
    """None once the retries are used up."""
    answered = [attempt for attempt in attempts if attempt.outcome != "call_failed"]
    refusals = sum(attempt.outcome == "check_failed" for attempt in answered)
    if refusals > 1 or len(attempts) - len(answered) > 1:
        return None
    given = instructions(job.agent, job.kind)
    if not refusals:
        note = repair_note(job, answered[-1]) if answered else ""
        model = SMALL if job.light else given.model
        return Request(job.id, len(attempts) + 1, model, given.prompt, job.packet + note)
    packet = f"{job.packet}\n\n## 上一次的回答没有通过检查，请改正后给出完整的回答\n{_listed(answered[-1].faults)}"
    earlier = "\n".join(f"> {line}" for line in whole_answer(job, answered).splitlines())
    quoted = f"{packet}\n\n## 上一次的回答\n{earlier}"
    return Request(job.id, len(attempts) + 1, LARGE, given.prompt, quoted if len(quoted) <= LIMIT else packet)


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
