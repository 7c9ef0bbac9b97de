"""The job graph. All steps start at once and each awaits what it needs, so everything else runs beside it.

Every command walks the same graph. Steps whose answers are stored pass at once; a step that nobody answers raises
`Waiting`, and so does whatever awaits it.
"""

from asyncio import create_task as start
from contextlib import suppress

from chaiwen.engine.desk import Desk, settle
from chaiwen.engine.runner import Waiting
from chaiwen.engine.steps import closing, opening, plot, world
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.stages.report import Findings
from chaiwen.stages.structure import VIEWS
from chaiwen.stages.summary.merge import MERGED


async def walk(desk: Desk) -> None:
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
    style = start(closing.style(desk, story))

    async def report() -> None:
        earlier = await story, await outline, await preview, await structure, await setting, await profiles
        inherited = {name: desk.old.text(name) for job, name in VIEWS.items() if desk.old.stands("3", job, name)}
        await closing.report(desk, Findings(desk.book, *earlier, inherited), relations, baseline, style)

    with suppress(Waiting):
        await settle(outline, preview, story, cast, structure, setting, profiles, relations, baseline, style, report())
        if desk.orders.writes:
            (desk.book.root / MERGED).unlink(missing_ok=True)
