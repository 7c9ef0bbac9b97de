"""Stage 3: the framework, the plot, and the three views of the whole."""

import asyncio
from collections.abc import Awaitable, Sequence

from chaiwen.engine.desk import Desk, settle
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.engine.steps.facts import supported
from chaiwen.engine.steps.windows import Windows
from chaiwen.stages.cast import Person
from chaiwen.stages.forms import F
from chaiwen.stages.job import Job
from chaiwen.stages.outline import Outline
from chaiwen.stages.plot.emotion import emotion_job
from chaiwen.stages.plot.framework import Framework, both_ends, framework_job
from chaiwen.stages.plot.rhythm import rhythm_job
from chaiwen.stages.plot.storylines import storylines_job
from chaiwen.stages.plot.structure import VIEWS, Structure, structure_pages
from chaiwen.stages.plot.whole import Plot
from chaiwen.stages.story import Story


async def _framework(desk: Desk, summaries: Summaries, outline: Awaitable[Outline | None]) -> Framework | None:
    ends = await summaries.of(both_ends(desk.book))
    return await supported(desk, framework_job(desk.book, await outline, ends), ends) if ends.entries else None


async def structure(
    desk: Desk,
    summaries: Summaries,
    story: Awaitable[Story],
    outline: Awaitable[Outline | None],
    cast: Awaitable[Sequence[Person]],
) -> Structure | None:
    wanted = [job_id for job_id, name in VIEWS.items() if not desk.inherits("3", job_id, name)]

    def view(job: Job[F], plot: Plot) -> asyncio.Task[F | None]:
        return asyncio.create_task(supported(desk, job if job.id in wanted else None, plot.story))

    found = None
    if wanted:
        framing = asyncio.create_task(_framework(desk, summaries, outline))
        plotting = asyncio.create_task(Windows(desk, summaries, framing).plot(story))
        await settle(framing, plotting)
        framework, plot = framing.result(), plotting.result()
        if plot:
            views = (
                view(storylines_job(framework, plot), plot),
                view(rhythm_job(framework, plot), plot),
                view(emotion_job(framework, plot), plot),
            )
            await settle(*views)
            found = Structure(framework, plot, views[0].result(), views[1].result(), views[2].result())
            desk.tally.quality = found.quality
    people = await cast
    desk.finish("3", structure_pages(desk.book, found, people) if found else {})
    return found
