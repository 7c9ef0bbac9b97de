"""Having a new answer read beside the paragraphs that it cites.

Its record says that a reading is owed, and later what came of it, so that a walk over finished work need not read the
book. An answer without a record is from before there were readings, and stays as its owner has it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from chaiwen.engine.desk import Desk, together
from chaiwen.evidence.questions import Objection
from chaiwen.evidence.witness import Witness
from chaiwen.library.files import STATE, digest, read_state, write_state
from chaiwen.stages.forms import Form
from chaiwen.stages.job import Job
from chaiwen.stages.reading import readings
from chaiwen.stages.statements import worth_reading


def _record_path(desk: Desk, job: Job[object]) -> Path:
    return desk.book.root / STATE / "objections" / f"{job.id}.json"


def owe_reading(desk: Desk, job: Job[object]) -> None:
    """Before the job is first asked. Afterwards, a kill would make its answer look like one from before readings."""
    new = not desk.results.has(job.id) and not desk.carry.attempts(job)
    if desk.orders.writes and new and not _record_path(desk, job).exists():
        write_state(_record_path(desk, job), {})


async def objections_to(
    desk: Desk, job: Job[object], answer: Form, basis: str, witness: Callable[[], Witness]
) -> Mapping[int, Sequence[Objection]]:
    """By the numbers of the answer's statements. Raises `Waiting`."""
    record = read_state(path := _record_path(desk, job))
    if record.get("basis") == digest(basis):
        for _ in range(record["jobs"]):
            desk.tally.count(job.stage)
        return {int(number): [Objection(**row) for row in rows] for number, rows in record["objections"].items()}
    if not record and job.id not in desk.tally.latest:
        return {}

    def note(**found: object) -> None:
        if desk.orders.writes:
            write_state(path, found)

    asked = worth_reading(answer, witness())
    due = list(readings([question for _, question in asked], job.stage, f"{job.label}的对读", job.id))
    if due and not record:
        note()
    answers = await together(*(desk.ask(part.job) for part in due))
    said = {k: v for part, a in zip(due, answers, strict=True) if a for k, v in part.objections(a).items()}
    found: dict[int, list[Objection]] = {}
    for number, question in asked:
        if question.key in said:
            found.setdefault(number, []).extend(said[question.key])
    if (due or record) and all(answers):
        note(basis=digest(basis), jobs=len(due), objections={n: list(map(asdict, rows)) for n, rows in found.items()})
    return found
