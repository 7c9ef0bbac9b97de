"""Stage 4, and the merging of names that it needs from Stage 3."""

from collections.abc import Awaitable, Mapping, Sequence

from chaiwen.engine.desk import Desk, together
from chaiwen.engine.steps.chapters import Summaries
from chaiwen.engine.steps.facts import supported
from chaiwen.library.book import Chapter
from chaiwen.stages.baseline import baseline_jobs, baseline_pages
from chaiwen.stages.cast import Person, cast_job, merge_cast
from chaiwen.stages.profiles import Profile, profile_groups, profile_pages, profiles_job
from chaiwen.stages.relations import RELATIONS, Relations, relation_pages, relations_job
from chaiwen.stages.setting import BACKGROUND, FAN_IN, SETTING_WINDOW, Setting, combine_job, setting_job, setting_pages
from chaiwen.stages.story import Story, readable
from chaiwen.stages.windows import cut_windows

Cast = Awaitable[Sequence[Person]]
Profiles = Awaitable[Mapping[Person, Profile]]


async def cast(desk: Desk, whole: Awaitable[Story]) -> Sequence[Person]:
    """Nobody, if another tool has already written up the people."""
    story = await whole
    if not desk.inherits("4c", "cast", RELATIONS):
        desk.tally.cast = merge_cast(story, await supported(desk, cast_job(story), story))
    return desk.tally.cast


async def setting(desk: Desk, summaries: Summaries, whole: Awaitable[Story]) -> Setting | None:
    async def read(index: int, chapters: Sequence[Chapter]) -> Setting | None:
        part = await summaries.of(chapters)
        return await supported(desk, setting_job(index, part), part) if part.entries else None

    async def combine(level: int, index: int, group: Sequence[Setting]) -> Setting | None:
        return await supported(desk, combine_job(level, index, story, group), story) if group[1:] else group[0]

    cuts = [] if desk.inherits("4a", "setting-1", BACKGROUND) else cut_windows(readable(desk.book), SETTING_WINDOW)
    answers = await together(*(read(*cut) for cut in enumerate(cuts, 1)))
    story, level = await whole, 0
    while len(parts := [answer for answer in answers if answer]) > 1:
        level += 1
        groups = (parts[start : start + FAN_IN] for start in range(0, len(parts), FAN_IN))
        answers = await together(*(combine(level, *group) for group in enumerate(groups, 1)))
    found = parts[0] if parts else None
    desk.finish("4a", setting_pages(desk.book, found))
    return found


async def profiles(
    desk: Desk, whole: Awaitable[Story], people: Cast, world: Awaitable[Setting | None]
) -> dict[Person, Profile]:
    story, known = await whole, await world
    groups = profile_groups(story, await people)
    jobs = [profiles_job(n, story, known, group) for n, group in enumerate(groups, 1)]
    answers = await together(*(supported(desk, job, story, setting=known) for job in jobs))
    answered = zip(groups, answers, strict=True)
    found = {person: profile for group, a in answered if a for person in group if (profile := a.of(person))}
    desk.finish("4b", profile_pages(story, found))
    return found


async def relations(desk: Desk, whole: Awaitable[Story], people: Cast, profiled: Profiles) -> Relations | None:
    story = await whole
    job = relations_job(story, await profiled)
    answer = await supported(desk, job, story) if job else Relations(relations=[])
    unasked = not job and any(failure.stage == "4b" for failure in desk.tally.failures)
    if unasked or desk.old.stands("4c", "cast", RELATIONS):
        answer = None
    desk.finish("4c", relation_pages(story, await people, answer) if answer else {})
    return answer


async def baseline(
    desk: Desk, whole: Awaitable[Story], people: Cast, profiled: Profiles, world: Awaitable[Setting | None]
) -> None:
    known, profiles = await world, await profiled
    notes = desk.old.notes("设定", "4a") if known else {}
    notes |= desk.old.notes("角色", "4b", "4c") if profiles else {}
    jobs = baseline_jobs(story := await whole, notes, known, profiles)
    answers = await together(*(supported(desk, job, story, setting=known) for job in jobs))
    desk.publish("baseline", baseline_pages(notes, await people, answers))
