"""The job graph. All steps start at once and each awaits what it needs, so everything else runs beside it.

Every command walks the same graph. Steps whose answers are stored pass at once; a step that nobody answers raises
`Waiting`, and so does whatever awaits it.
"""

from asyncio import Task
from asyncio import create_task as start
from contextlib import suppress
from typing import TypeVar

from chaiwen.engine.desk import Desk, settle
from chaiwen.engine.runner import Waiting
from chaiwen.engine.steps import closing, opening, plot, world
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.engine.steps.corrections import report_unused
from chaiwen.engine.steps.style import style as styling
from chaiwen.stages.analysis import Analysis
from chaiwen.stages.plot.structure import VIEWS
from chaiwen.stages.report import Findings, Report
from chaiwen.stages.summary.merge import MERGED

T = TypeVar("T")


def _found(task: Task[T]) -> T | None:
    return None if task.exception() else task.result()


def _inherited(desk: Desk) -> dict[str, str]:
    return {name: desk.old.text(name) for job, name in VIEWS.items() if desk.old.stands("3", job, name)}


async def walk(desk: Desk) -> Analysis:
    outline = start(opening.outline(desk))
    preview = start(opening.preview(desk, outline))
    summaries = Summaries(desk)
    story = start(summaries.whole())
    cast = start(world.cast(desk, story))
    structure = start(plot.structure(desk, summaries, story, outline, cast))
    setting = start(world.setting(desk, summaries, story))
    profiles = start(world.profiles(desk, story, cast, setting))
    relations = start(world.relations(desk, story, cast, profiles))
    baseline = start(world.baseline(desk, story, cast, profiles, setting))
    style = start(styling(desk, story))

    async def reporting() -> Report | None:
        earlier = await story, await outline, await preview, await structure, await setting, await profiles
        return await closing.report(desk, Findings(desk.book, *earlier, _inherited(desk)), relations, baseline, style)

    report = start(reporting())
    with suppress(Waiting):
        await settle(outline, preview, story, cast, structure, setting, profiles, relations, baseline, style, report)
        report_unused(desk)
        if desk.orders.writes:
            (desk.book.root / MERGED).unlink(missing_ok=True)
    return Analysis(
        book=desk.book,
        story=summaries.so_far(),
        outline=_found(outline),
        preview=_found(preview),
        structure=_found(structure),
        setting=_found(setting),
        cast=_found(cast) or (),
        profiles=_found(profiles) or {},
        inherited=_inherited(desk),
        relations=_found(relations),
        report=_found(report),
        failures=desk.tally.failures_in_order,
    )
