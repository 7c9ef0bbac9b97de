"""Stage 2. A chapter's accepted result is its Markdown file, whoever wrote or edited it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from chaiwen.engine import retries
from chaiwen.engine.desk import Desk, together
from chaiwen.engine.retries import SKIPPED
from chaiwen.engine.runner import Waiting
from chaiwen.engine.steps.corrections import corrected_summary
from chaiwen.errors import ChaiwenError, InputError
from chaiwen.library.book import Chapter
from chaiwen.library.files import read_file
from chaiwen.stages.job import Failure
from chaiwen.stages.plot.framework import both_ends
from chaiwen.stages.story import Story, readable
from chaiwen.stages.summary.document import read_document, summary_name, summary_page
from chaiwen.stages.summary.job import summary_jobs
from chaiwen.stages.summary.merge import merge_summaries
from chaiwen.stages.summary.model import Summary
from chaiwen.stages.summary.parts import join_parts


async def _write(desk: Desk, chapter: Chapter, group: str, deleted: bool) -> str:
    """Returns the chapter's mark. Deleting a summary is how an author asks for a new one."""
    jobs = summary_jobs(desk.book, chapter)
    if deleted and desk.orders.writes:
        for job in jobs:
            desk.results.discard(job.id)
        desk.shelf.discard(group)
    answers = await together(*(desk.answer(job, afresh=deleted) for job in jobs))
    parts = [answer for answer in answers if answer]
    if len(parts) < len(jobs):
        return SKIPPED
    page = summary_page(chapter.number, chapter.title, join_parts([part.value for part in parts]))
    desk.publish(group, {summary_name(chapter.number): page}, chapter.digest)
    return min((part.mark for part in parts), key=["retry_sonnet", "retry_same_model", "success"].index)


def _read(desk: Desk, chapter: Chapter) -> Summary:
    """Later stages wait for a file that cannot be read: going on without it would mean buying them twice."""
    name = summary_name(chapter.number)
    try:
        summary = read_document(read_file(desk.book.root / name))
        numbers = [point.number for point in summary.points]
        if numbers and 0 not in numbers and len(set(numbers)) == len(numbers):
            return summary
        reason = "里没有情节点，或者情节点的编号有重复"
    except InputError:
        reason = "不是可以识别的文本"
    advice = f"{name} {reason}。请改好它，或删掉它让程序重做"
    desk.tally.failures.append(Failure("2", f"第{chapter.number}章", "文件问题", advice, "等待处理"))
    raise Waiting


async def summarise(desk: Desk, chapter: Chapter) -> Summary | None:
    group, path = f"summary-{chapter.number}", desk.book.root / summary_name(chapter.number)
    basis, exists = desk.shelf.basis(group), path.exists()
    if exists and basis in (None, chapter.digest):
        mark = retries.mark(desk.results.attempts(group, chapter.digest))
        if basis is None:  # Someone else's summary is taken to be of the chapter as it now stands.
            desk.publish(group, {}, chapter.digest, clear=False)
    else:
        mark = await _write(desk, chapter, group, deleted=basis == chapter.digest)
        if mark != SKIPPED and not path.exists():  # The answer is stored, but this walk may not write its file.
            raise Waiting
    summary = None if mark == SKIPPED else corrected_summary(desk, chapter, _read(desk, chapter))
    desk.tally.marks[chapter.number] = mark
    desk.tally.done["2"] += summary is not None
    desk.orders.on_change(desk.tally)
    return summary


class Summaries:
    """Making one starts every chapter, both ends first, since the framework needs those."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        ends_first = dict.fromkeys([*both_ends(desk.book), *readable(desk.book)])
        self._tasks = {chapter: asyncio.create_task(summarise(desk, chapter)) for chapter in ends_first}
        desk.tally.met["2"] = len(ends_first)

    async def of(self, chapters: Sequence[Chapter]) -> Story:
        summaries = await together(*(self._tasks[chapter] for chapter in chapters))
        return Story(tuple((c, summary) for c, summary in zip(chapters, summaries, strict=True) if summary))

    def so_far(self) -> Story:
        """The summaries that exist, once every chapter has gone as far as it can."""
        tasks = ((chapter, self._tasks[chapter]) for chapter in readable(self._desk.book))
        return Story(tuple((c, summary) for c, task in tasks if not task.exception() and (summary := task.result())))

    async def whole(self) -> Story:
        desk = self._desk
        story = await self.of(readable(desk.book))
        if not story.entries:
            raise Waiting
        if desk.orders.writes and "2" in desk.orders.stages:
            with suppress(ChaiwenError):  # It is for other tools. Our packets are cut from the summaries themselves.
                merge_summaries(desk.book.root)
        desk.finish("2", {})
        return story
