"""Stage 3: the framework, the windows, their seams, and the three views of the whole."""

import asyncio
from collections.abc import Awaitable, Sequence

from chaiwen.engine.desk import Desk, settle, together
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.engine.steps.facts import supported
from chaiwen.library.book import Chapter
from chaiwen.stages.emotion import emotion_job
from chaiwen.stages.forms import F
from chaiwen.stages.framework import Framework, both_ends, framework_job
from chaiwen.stages.job import Job
from chaiwen.stages.outline import Outline
from chaiwen.stages.plot import Plot, assemble
from chaiwen.stages.rhythm import rhythm_job
from chaiwen.stages.story import Story, readable
from chaiwen.stages.storylines import storylines_job
from chaiwen.stages.structure import VIEWS, Structure, structure_pages
from chaiwen.stages.windows import WINDOW, Seam, Window, cut_windows, plot_job, seam_job


async def _framework(desk: Desk, summaries: Summaries, outline: Awaitable[Outline | None]) -> Framework | None:
    ends = await summaries.of(both_ends(desk.book))
    return await supported(desk, framework_job(desk.book, await outline, ends), ends) if ends.entries else None


async def _plot(
    desk: Desk, summaries: Summaries, story: Awaitable[Story], framework: Awaitable[Framework | None]
) -> Plot | None:
    async def window(index: int, chapters: Sequence[Chapter]) -> Window | None:
        part = await summaries.of(chapters)
        plot = await supported(desk, plot_job(index, await framework, part), part) if part.entries else None
        return Window(part, plot) if plot else None

    async def seam(index: int) -> Seam | None:
        sides = read[index - 1], read[index]
        return await supported(desk, seam_job(index, *sides), *(side.story for side in sides if side))

    read = await together(*(window(*cut) for cut in enumerate(cut_windows(readable(desk.book), WINDOW), 1)))
    seams = await together(*map(seam, range(1, len(read))))
    return assemble(await story, read, seams) if any(read) else None


async def structure(
    desk: Desk,
    summaries: Summaries,
    story: Awaitable[Story],
    outline: Awaitable[Outline | None],
    cast: Awaitable[object],
) -> Structure | None:
    wanted = [job_id for job_id, name in VIEWS.items() if not desk.inherits("3", job_id, name)]

    def view(job: Job[F], plot: Plot) -> asyncio.Task[F | None]:
        return asyncio.create_task(supported(desk, job if job.id in wanted else None, plot.story))

    found = None
    if wanted:
        framing = asyncio.create_task(_framework(desk, summaries, outline))
        plotting = asyncio.create_task(_plot(desk, summaries, story, framing))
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
    await cast
    desk.finish("3", structure_pages(desk.book, found) if found else {})
    return found
