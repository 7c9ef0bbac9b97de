"""Stages 5 and 6."""

from collections.abc import Awaitable
from dataclasses import asdict

from chaiwen.engine.desk import Desk, settle
from chaiwen.engine.steps.facts import supported
from chaiwen.stages.outline import synopsis_pages
from chaiwen.stages.report import REPORT, Findings, Report, report_job, report_pages
from chaiwen.stages.story import Story, readable
from chaiwen.stages.style import STYLE, cut_samples, style_job, style_pages
from chaiwen.stages.style_figures import StyleFigures, measure


async def report(desk: Desk, found: Findings, *others: Awaitable[object]) -> Report | None:
    """The report is written once the `others` have ended, since it lists their failures too."""
    job = None if desk.inherits("5", "report", REPORT) else report_job(found)
    answer = await supported(desk, job, found.story, setting=found.setting)
    await settle(*others)
    if answer:
        desk.publish("synopsis", synopsis_pages(desk.book, found.outline, answer.synopsis))
    desk.finish("5", report_pages(found, answer, desk.tally.failures_in_order))
    return answer


async def style(desk: Desk, whole: Awaitable[Story]) -> None:
    book, story, pages = desk.book, await whole, {}
    if not desk.inherits("6", "style", STYLE):
        chapters, samples = readable(book), cut_samples(book, story)
        basis = " ".join(chapter.digest for chapter in chapters)
        figures = StyleFigures(**desk.noted("figures", basis, lambda: asdict(measure(map(book.paragraphs, chapters)))))
        answer = await supported(desk, job := style_job(story, figures, samples), story)
        if answer or not job or not (book.root / STYLE).exists():  # A failure does not replace an earlier success.
            pages = style_pages(book, figures, samples, answer)
    desk.finish("6", pages)
