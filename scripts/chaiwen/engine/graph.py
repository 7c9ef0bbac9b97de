"""The job graph. Each step awaits what it needs, so everything else runs beside it.

Every command walks the same graph. Steps whose answers are stored pass at once; a step that nobody answers raises
`Waiting`, and so does whatever awaits it.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from chaiwen.engine.chapters import summarise
from chaiwen.engine.desk import Desk, settle, together
from chaiwen.engine.runner import Waiting
from chaiwen.errors import ChaiwenError
from chaiwen.library.book import Chapter
from chaiwen.stages.cast import Person, cast_job, merge_cast
from chaiwen.stages.emotion import emotion_job
from chaiwen.stages.framework import Framework, both_ends, framework_job
from chaiwen.stages.opening import Preview, opening_job, opening_pages, preview_job
from chaiwen.stages.outline import Outline, outline_job, synopsis_pages
from chaiwen.stages.plot import assemble
from chaiwen.stages.profiles import Profile, profile_groups, profile_pages, profiles_job
from chaiwen.stages.relations import Relations, relation_pages, relations_job
from chaiwen.stages.report import Findings, report_job, report_pages
from chaiwen.stages.rhythm import rhythm_job
from chaiwen.stages.setting import FAN_IN, SETTING_WINDOW, Setting, combine_job, setting_job, setting_pages
from chaiwen.stages.story import Story, golden, readable
from chaiwen.stages.storylines import storylines_job
from chaiwen.stages.structure import Structure, structure_pages
from chaiwen.stages.style import cut_samples, style_job, style_pages
from chaiwen.stages.style_figures import measure
from chaiwen.stages.summary.merge import MERGED, merge_summaries
from chaiwen.stages.windows import WINDOW, Window, cut_windows, plot_job, seam_job


class Graph:
    """Making one starts all of its steps."""

    def __init__(self, desk: Desk) -> None:
        self.desk, self.book, self.chapters = desk, desk.book, readable(desk.book)
        start = asyncio.create_task
        desk.tally.met["2"] = len(self.chapters)
        self.outline = start(self._outline())
        self.preview = start(self._preview())
        ends_first = dict.fromkeys([*both_ends(self.book), *self.chapters])
        self.summaries = {chapter: start(summarise(desk, chapter)) for chapter in ends_first}
        self.story = start(self._whole_story())
        self.framework = start(self._framework())
        self.cast = start(self._cast())
        self.structure = start(self._structure())
        self.setting = start(self._setting())
        self.profiles = start(self._profiles())
        self.relations = start(self._relations())
        self.style = start(self._style())
        self.report = start(self._report())

    async def walk(self) -> None:
        steps = self.outline, self.preview, self.story, self.framework, self.cast, self.structure, self.setting
        with suppress(Waiting):
            await settle(*steps, self.profiles, self.relations, self.style, self.report)
            if self.desk.orders.writes:
                (self.book.root / MERGED).unlink(missing_ok=True)

    async def _outline(self) -> Outline | None:
        outline = await self.desk.ask(outline_job(self.book))
        if not self.desk.results.has("report"):  # From then on, Stage 5 writes this file.
            self.desk.publish("synopsis", synopsis_pages(self.book, outline))
        self.desk.finish("0", {})
        return outline

    async def _preview(self) -> Preview | None:
        chapters = golden(self.book)
        answers = await together(*(self.desk.ask(opening_job(self.book, chapter)) for chapter in chapters))
        openings = {chapter: answer for chapter, answer in zip(chapters, answers, strict=True) if answer}
        outline = await self.outline
        preview = await self.desk.ask(preview_job(self.book, outline, openings)) if openings else None
        self.desk.finish("1", opening_pages(self.book, outline, openings, preview))
        return preview

    async def _story(self, chapters: Sequence[Chapter]) -> Story:
        summaries = await together(*(self.summaries[chapter] for chapter in chapters))
        return Story(tuple((c, summary) for c, summary in zip(chapters, summaries, strict=True) if summary))

    async def _whole_story(self) -> Story:
        story = await self._story(self.chapters)
        if not story.entries:
            raise Waiting
        if self.desk.orders.writes and "2" in self.desk.orders.stages:
            with suppress(ChaiwenError):  # It is for other tools. Our packets are cut from the summaries themselves.
                merge_summaries(self.book.root)
        self.desk.finish("2", {})
        return story

    async def _framework(self) -> Framework | None:
        ends = await self._story(both_ends(self.book))
        return await self.desk.ask(framework_job(self.book, await self.outline, ends)) if ends.entries else None

    async def _cast(self) -> list[Person]:
        story = await self.story
        self.desk.tally.cast = cast = merge_cast(story, await self.desk.ask(cast_job(story)))
        return cast

    async def _window(self, index: int, chapters: Sequence[Chapter]) -> Window | None:
        story = await self._story(chapters)
        plot = await self.desk.ask(plot_job(index, await self.framework, story)) if story.entries else None
        return Window(story, plot) if plot else None

    async def _structure(self) -> Structure | None:
        ask, structure = self.desk.ask, None
        read = await together(*(self._window(*cut) for cut in enumerate(cut_windows(self.chapters, WINDOW), 1)))
        seams = await together(*(ask(seam_job(index, *read[index - 1 : index + 1])) for index in range(1, len(read))))
        if any(read):
            framework, plot = await self.framework, assemble(await self.story, read, seams)
            storylines = asyncio.create_task(ask(storylines_job(framework, plot)))
            rhythm = asyncio.create_task(ask(rhythm_job(framework, plot)))
            emotion = asyncio.create_task(ask(emotion_job(framework, plot)))
            await settle(storylines, rhythm, emotion)
            structure = Structure(framework, plot, storylines.result(), rhythm.result(), emotion.result())
            self.desk.tally.quality = structure.quality
        await self.cast
        self.desk.finish("3", structure_pages(self.book, structure) if structure else {})
        return structure

    async def _setting(self) -> Setting | None:
        async def read(index: int, chapters: Sequence[Chapter]) -> Setting | None:
            story = await self._story(chapters)
            return await self.desk.ask(setting_job(index, story)) if story.entries else None

        async def combine(level: int, index: int, group: Sequence[Setting]) -> Setting | None:
            return await self.desk.ask(combine_job(level, index, story, group)) if group[1:] else group[0]

        answers = await together(*(read(*cut) for cut in enumerate(cut_windows(self.chapters, SETTING_WINDOW), 1)))
        story, level = await self.story, 0
        while len(parts := [answer for answer in answers if answer]) > 1:
            level += 1
            groups = (parts[start : start + FAN_IN] for start in range(0, len(parts), FAN_IN))
            answers = await together(*(combine(level, *group) for group in enumerate(groups, 1)))
        setting = parts[0] if parts else None
        self.desk.finish("4a", setting_pages(self.book, setting))
        return setting

    async def _profiles(self) -> dict[Person, Profile]:
        story, setting = await self.story, await self.setting
        groups = profile_groups(story, await self.cast)
        jobs = [profiles_job(index, story, setting, group) for index, group in enumerate(groups, 1)]
        answered = zip(groups, await together(*map(self.desk.ask, jobs)), strict=True)
        profiles = {p: profile for group, answer in answered if answer for p in group if (profile := answer.of(p))}
        self.desk.finish("4b", profile_pages(story, profiles))
        return profiles

    async def _relations(self) -> None:
        story = await self.story
        job = relations_job(story, await self.profiles)
        answer = await self.desk.ask(job) if job else Relations(relations=[])
        self.desk.finish("4c", relation_pages(story, await self.cast, answer) if answer else {})

    async def _style(self) -> None:
        story = await self.story
        figures, samples = measure(map(self.book.paragraphs, self.chapters)), cut_samples(self.book, story)
        style = await self.desk.ask(style_job(story, figures, samples))
        self.desk.finish("6", style_pages(self.book, figures, samples, style))

    async def _report(self) -> None:
        earlier = await self.story, await self.outline, await self.preview, await self.structure, await self.setting
        found = Findings(self.book, *earlier, await self.profiles)
        report = await self.desk.ask(report_job(found))
        await settle(self.relations, self.style)  # The report lists their failures too.
        self.desk.publish("synopsis", synopsis_pages(self.book, found.outline, report.synopsis if report else ()))
        self.desk.finish("5", report_pages(found, report, self.desk.tally.failures_in_order))
