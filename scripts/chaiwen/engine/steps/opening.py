"""Stages 0 and 1."""

from collections.abc import Awaitable

from chaiwen.engine.desk import Desk, together
from chaiwen.engine.steps.facts import supported
from chaiwen.library.shelf import SYNOPSIS
from chaiwen.stages.opening import PREVIEW, Preview, opening_job, opening_name, opening_pages, preview_job
from chaiwen.stages.outline import Outline, outline_from, outline_job, synopsis_pages
from chaiwen.stages.report import REPORT
from chaiwen.stages.story import golden


async def outline(desk: Desk) -> Outline | None:
    job, foreign = outline_job(desk.book), desk.shelf.is_foreign("synopsis", SYNOPSIS)
    if foreign and not desk.results.has(job.id):
        answer = desk.adopt(job, outline_from(desk.book, desk.old.text(SYNOPSIS)))
    else:
        answer = await (desk.ask(job) if foreign else supported(desk, job))
    if not foreign and not desk.results.has("report"):  # From then on, Stage 5 writes this file.
        desk.publish("synopsis", synopsis_pages(desk.book, answer))
    desk.finish("0", {})
    return answer


async def preview(desk: Desk, outlined: Awaitable[Outline | None]) -> Preview | None:
    book, old = desk.book, desk.old
    given = [c for c in golden(book) if desk.inherits("1", f"opening-{c.number}", opening_name(c))]
    chapters = [chapter for chapter in golden(book) if chapter not in given]
    answers = await together(*(supported(desk, opening_job(book, chapter)) for chapter in chapters))
    openings = {chapter: answer for chapter, answer in zip(chapters, answers, strict=True) if answer}
    needless = desk.inherits("1", "preview", PREVIEW) or old.stands("5", "report", REPORT)
    answer = None
    if (openings or given) and not needless:
        inherited = {chapter: old.text(opening_name(chapter)) for chapter in given}
        answer = await supported(desk, preview_job(book, await outlined, openings, inherited))
    desk.finish("1", opening_pages(book, await outlined, openings, answer))
    return answer
