"""Getting one chapter's summary. The accepted result is its Markdown file, whoever wrote or edited it."""

from chaiwen.engine import retries
from chaiwen.engine.desk import Desk, together
from chaiwen.engine.retries import SKIPPED
from chaiwen.engine.runner import Waiting
from chaiwen.errors import InputError
from chaiwen.library.book import Chapter
from chaiwen.stages.job import Failure
from chaiwen.stages.summary.document import read_document, read_file, summary_name, summary_page
from chaiwen.stages.summary.job import summary_jobs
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


def _read(desk: Desk, chapter: Chapter) -> Summary | None:
    name = summary_name(chapter.number)
    try:
        summary = read_document(read_file(desk.book.root / name))
        numbers = [point.number for point in summary.points]
        if summary.synopsis and numbers and 0 not in numbers and len(set(numbers)) == len(numbers):
            return summary
        reason = "缺少概要或情节点，或者情节点的编号有重复"
    except InputError:
        reason = "不是可以识别的文本"
    advice = f"{name} {reason}。请改好它，或删掉它让程序重做"
    desk.tally.failures.append(Failure("2", f"第{chapter.number}章", "文件问题", advice, SKIPPED))
    return None


async def summarise(desk: Desk, chapter: Chapter) -> Summary | None:
    group, path = f"summary-{chapter.number}", desk.book.root / summary_name(chapter.number)
    basis, exists = desk.shelf.basis(group), path.exists()
    if exists and basis in (None, chapter.digest):
        mark = retries.mark(desk.results.attempts(group, chapter.digest))
    else:
        mark = await _write(desk, chapter, group, deleted=basis == chapter.digest)
        if mark != SKIPPED and not path.exists():  # The answer is stored, but this walk may not write its file.
            raise Waiting
    summary = None if mark == SKIPPED else _read(desk, chapter)
    desk.tally.marks[chapter.number] = mark if summary else SKIPPED
    desk.tally.done["2"] += summary is not None
    desk.orders.on_change(desk.tally)
    return summary
