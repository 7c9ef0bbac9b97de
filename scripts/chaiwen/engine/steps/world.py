"""Stage 4, and the merging of names that it needs from Stage 3."""

from collections.abc import Awaitable, Mapping, Sequence
from itertools import count

from chaiwen.engine.desk import Desk, together
from chaiwen.engine.runner import Waiting
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.engine.steps.corrections import complain, corrections, offer_file
from chaiwen.engine.steps.facts import supported
from chaiwen.engine.steps.people import Profiled, profiles, relations
from chaiwen.library.book import Chapter
from chaiwen.stages.baseline import baseline_jobs, baseline_pages
from chaiwen.stages.cast import Identities, Person, cast_job, merge_cast
from chaiwen.stages.cast.doubts import Doubt, excerpts
from chaiwen.stages.cast.sightings import sightings
from chaiwen.stages.job import Faults
from chaiwen.stages.relations import RELATIONS
from chaiwen.stages.setting import BACKGROUND, Setting, setting_pages
from chaiwen.stages.setting.jobs import FAN_IN, combine_job, setting_job
from chaiwen.stages.setting.merge import merged
from chaiwen.stages.story import Story
from chaiwen.stages.stretches import parts_of, pieces, stretches

__all__ = ["baseline", "cast", "profiles", "relations", "setting"]

Reading = tuple[Sequence[Chapter], Setting | None]
"""A run of chapters and its setting."""


async def cast(desk: Desk, whole: Awaitable[Story]) -> Sequence[Person]:
    """Nobody, if another tool has already written up the people."""
    authors, story = corrections(desk), await whole
    offer_file(desk)
    if desk.inherits("4c", "cast", RELATIONS):
        return ()
    everyone = sightings(story)

    async def judge(job_id: str, part: Story) -> Identities | None:
        def find(doubts: Sequence[Doubt], budget: int) -> Mapping[str, Sequence[str]]:
            basis = f"{doubts}{budget}{[chapter.digest for chapter in part.chapters.values()]}"
            found: dict[str, list[str]] = desk.noted(
                f"names-{job_id}", basis, lambda: excerpts(doubts, desk.passages, budget)
            )
            return found

        return await supported(desk, cast_job(job_id, story, everyone, part, find), story)

    parts = parts_of(story, stretches(desk.book))
    answers = await together(*(judge(f"cast-{n}" if n > 1 else "cast", part) for n, part in enumerate(parts, 1)))
    verdicts = [(part.chapters, answer) for part, answer in zip(parts, answers, strict=True) if answer]
    try:
        desk.tally.cast = merge_cast(story, verdicts, authors)
    except Faults as error:  # Going on without the correction would mean buying its people twice.
        for fault in error.faults:
            complain(desk, "3", fault)
        raise Waiting from None
    return desk.tally.cast


async def setting(desk: Desk, summaries: Summaries, whole: Awaitable[Story]) -> Setting | None:
    """Only the last job, which sees the whole book, goes to the larger model."""

    async def read(job_id: str, chapters: Sequence[Chapter], light: bool = True) -> Reading:
        part = await summaries.of(chapters)
        job = setting_job(job_id, part, light) if part.entries else None
        return chapters, await supported(desk, job, part)

    async def combine(job_id: str, readings: Sequence[Reading], light: bool) -> Reading:
        chapters, parts = [c for run, _ in readings for c in run], [found for _, found in readings if found]
        if not parts[1:]:
            return chapters, parts[0] if parts else None
        story = await summaries.of(chapters)
        judged = await supported(desk, combine_job(job_id, story, parts, light), story)
        return chapters, merged(parts, judged)

    async def stretch(index: int, cut: Sequence[tuple[int, Sequence[Chapter]]]) -> Reading:
        job_id, light = f"setting-{index}", len(cuts) > 1
        readings = await together(*(read(f"setting-0-{n}", piece) for n, piece in cut)) if cut[1:] else []
        if any(found for _, found in readings):
            return await combine(job_id, readings, light)
        return await read(job_id, [chapter for _, piece in cut for chapter in piece], light)

    numbers, level = count(1), 0
    inherited = desk.inherits("4a", "setting-1", BACKGROUND)
    cuts = [] if inherited else [[(next(numbers), piece) for piece in pieces(run)] for run in stretches(desk.book)]
    readings = await together(*(stretch(*cut) for cut in enumerate(cuts, 1)))
    await whole
    while readings[1:]:
        level += 1
        groups = [readings[start : start + FAN_IN] for start in range(0, len(readings), FAN_IN)]
        jobs = (combine(f"setting-{level}-{n}", group, len(groups) > 1) for n, group in enumerate(groups, 1))
        readings = await together(*jobs)
    found = readings[0][1] if readings else None
    desk.finish("4a", setting_pages(desk.book, found))
    return found


async def baseline(
    desk: Desk,
    whole: Awaitable[Story],
    people: Awaitable[Sequence[Person]],
    profiled: Awaitable[Profiled],
    world: Awaitable[Setting | None],
) -> None:
    known, written = await world, await profiled
    notes = desk.old.notes("设定", "4a") if known else {}
    notes |= desk.old.notes("角色", "4b", "4c") if written else {}
    jobs = baseline_jobs(story := await whole, notes, known, written)
    answers = await together(*(supported(desk, job, story, setting=known) for job in jobs))
    desk.publish("baseline", baseline_pages(notes, await people, answers))
