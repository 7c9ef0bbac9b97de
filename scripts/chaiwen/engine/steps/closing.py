"""Stage 5."""

from collections.abc import Awaitable

from chaiwen.engine.desk import Desk, settle
from chaiwen.engine.steps.facts import supported
from chaiwen.stages.outline import synopsis_pages
from chaiwen.stages.report import REPORT, Findings, Report, report_job, report_pages


async def report(desk: Desk, found: Findings, *others: Awaitable[object]) -> Report | None:
    """The report is written once the `others` have ended, since it lists their failures too."""
    job = None if desk.inherits("5", "report", REPORT) else report_job(found)
    answer = await supported(desk, job, found.story, setting=found.setting)
    await settle(*others)
    if answer:
        desk.publish("synopsis", synopsis_pages(desk.book, found.outline, answer.synopsis))
    desk.finish("5", report_pages(found, answer, desk.tally.failures_in_order))
    return answer
