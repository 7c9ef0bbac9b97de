"""Asking an analyst's job and holding the answer to the book. The stored answer itself is never edited.

Looking facts up means reading the book, which a walk over finished work must not do. So what was found is noted beside
the answers, under a hash of all that it came from; deleting the notes loses nothing. The hash covers the rules too,
so that a sentence is never withdrawn on the word of rules that have been corrected.
"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from chaiwen.engine.desk import Desk
from chaiwen.engine.steps.corrections import corrected, vouched
from chaiwen.engine.steps.reading import objections_to, owe_reading
from chaiwen.evidence.checks import RULES
from chaiwen.evidence.witness import Witness
from chaiwen.stages.forms import F
from chaiwen.stages.job import Job
from chaiwen.stages.recheck import Doubt, doubt_about, recheck_job, settled
from chaiwen.stages.setting import Setting
from chaiwen.stages.statements import statements, with_texts
from chaiwen.stages.story import Story
from chaiwen.stages.witness import witness_of


async def supported(desk: Desk, job: Job[F] | None, *stories: Story, setting: Setting | None = None) -> F | None:
    """Like `Desk.ask`. `stories` hold the plot points that the job may cite, and `setting` knows the book's ranks."""
    if job:
        owe_reading(desk, job)
    answer = await desk.ask(job)
    if job is None or answer is None:
        return None

    @cache
    def witness() -> Witness:
        known = answer if isinstance(answer, Setting) else setting
        summaries = ((chapter.number, summary) for story in stories for chapter, summary in story.entries)
        return witness_of(desk.passages, summaries, known.ranks if known else ())

    given = f"{job.basis}{answer!r}"
    said = await objections_to(desk, job, answer, given, witness)

    def find_doubts() -> Sequence[dict[str, Any]]:
        found = (doubt_about(s, said.get(s.number, ()), witness()) for s in statements(answer))
        return [asdict(doubt) for doubt in found if doubt]

    basis = f"{RULES}\n{given}{said or ''}"
    doubts = [Doubt(**doubt) for doubt in desk.noted(job.id, basis, find_doubts)]
    doubts = [doubt for doubt in doubts if not vouched(desk, doubt.text)]
    if not doubts:
        return corrected(desk, answer)
    corrections = await desk.ask(follow_up := recheck_job(job, doubts))

    def find_texts() -> Sequence[tuple[int, str]]:
        numbers = {doubt.number for doubt in doubts}
        doubted = (s for s in statements(answer) if s.number in numbers)
        return [(s.number, settled(s, said.get(s.number, ()), corrections, witness())) for s in doubted]

    basis += follow_up.basis + repr(corrections)
    return corrected(desk, with_texts(answer, dict(desk.noted(follow_up.id, basis, find_texts))))
