"""Stage 3 from the windows up: units, their points, seams, foreshadowing, and the arcs of a long book."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from itertools import groupby

from chaiwen.engine.carry import FORMER_WINDOW
from chaiwen.engine.desk import Desk, settle, together
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.engine.steps.facts import supported
from chaiwen.library.book import Chapter
from chaiwen.stages.packets import size
from chaiwen.stages.plot.arcs import FAN_IN, FEWEST_WINDOWS, OVERVIEW, arc_job, gathered
from chaiwen.stages.plot.beats import Window, beats_job
from chaiwen.stages.plot.framework import Framework
from chaiwen.stages.plot.parts import Arc, Part
from chaiwen.stages.plot.seams import Seam, seam_job, starting, unfinished
from chaiwen.stages.plot.threads import Echoes, Lookout, follow, lookout, threads_job
from chaiwen.stages.plot.units import plot_job
from chaiwen.stages.plot.whole import Plot, assemble
from chaiwen.stages.story import Story, readable, with_text
from chaiwen.stages.windows import WINDOW, cut_windows


class Windows:
    """Making one starts every window's jobs, each of which waits only for what it reads."""

    def __init__(self, desk: Desk, summaries: Summaries, framework: Awaitable[Framework | None]) -> None:
        self._desk, self._summaries, self._framework = desk, summaries, framework
        wanted = {chapter.number for chapter in readable(desk.book)}
        former = desk.carry.has_windows
        cuts = enumerate(cut_windows(with_text(desk.book), FORMER_WINDOW if former else WINDOW, not former), 1)
        inside = {n: chapters for n, cut in cuts if (chapters := [c for c in cut if c.number in wanted])}
        self._read = {n: asyncio.create_task(self._window(n, chapters)) for n, chapters in inside.items()}
        self._seams = {n: asyncio.create_task(self._seam(n)) for n in inside if n + 1 in inside}
        self._searches = [asyncio.create_task(self._search(n)) for n in inside]

    async def _window(self, index: int, chapters: Sequence[Chapter]) -> Window | None:
        part = await self._summaries.of(chapters)
        plot = await supported(self._desk, plot_job(index, await self._framework, part), part) if part.entries else None
        if plot is None:
            return None
        return Window(index, part, plot, await supported(self._desk, beats_job(index, part, plot), part))

    async def _seam(self, index: int) -> tuple[Seam | None, list[Story]]:
        """The border after a window, and the windows that its joins may reach back to."""
        left, right = await together(self._read[index], self._read[index + 1])
        if not left or not right:
            return None, []
        earlier, stories = None, [left.story]
        if index - 1 in self._seams and unfinished(left).keys() & starting(left).keys():
            earlier, reach = await self._seams[index - 1]
            stories = reach if earlier and earlier.joins else stories
        stories = [*stories, right.story]
        return await supported(self._desk, seam_job(left, right, earlier, stories), *stories), stories

    async def _search(self, index: int) -> tuple[Lookout, Echoes | None] | None:
        *earlier, window = await together(*(task for n, task in self._read.items() if n <= index))
        if not window:
            return None
        search = lookout(window, [other for other in earlier if other])
        return search, await supported(self._desk, threads_job(search), window.story)

    async def _reduced(self, plot: Plot) -> Plot:
        """Groups are counted in windows from the front, so that new chapters change only the last of each level."""

        async def gather(level: int, index: int, parts: Sequence[Part]) -> list[Part]:
            job = arc_job(level, index + 1, await self._framework, plot.story, parts)
            return gathered(parts, await supported(self._desk, job if parts[1:] else None, plot.story))

        groups: dict[int, Sequence[Part]] = {}
        for unit in plot.units:
            groups[unit.window - 1] = [*groups.get(unit.window - 1, ()), unit]
        level, parts = 0, list[Part]()
        while not level or (len(groups) > 1 and size(part.line for part in parts) > OVERVIEW):
            level += 1
            runs = groupby(sorted(groups), lambda index: index // FAN_IN)
            joined = {index: [part for n in run for part in groups[n]] for index, run in runs}
            answers = await together(*(gather(level, *group) for group in joined.items()))
            groups, parts = dict(zip(joined, answers, strict=True)), [part for answer in answers for part in answer]
            if level == 1:
                plot = replace(plot, arcs=[part for part in parts if isinstance(part, Arc)])
        return replace(plot, reduced=parts)

    async def plot(self, whole: Awaitable[Story]) -> Plot | None:
        async def built() -> Plot | None:
            await settle(*self._read.values(), *self._seams.values())
            windows = [window for task in self._read.values() if (window := task.result())]
            seams = {index: seam for index, task in self._seams.items() if (seam := task.result()[0])}
            if not windows:
                return None
            plot = replace(assemble(await whole, windows, seams), unread=len(self._read) - len(windows))
            return await self._reduced(plot) if len(windows) >= FEWEST_WINDOWS else plot

        await settle(building := asyncio.create_task(built()), *self._searches)
        searches = [search for task in self._searches if (search := task.result())]
        plot = building.result()
        return plot and replace(plot, threads=follow(plot.story, searches))
