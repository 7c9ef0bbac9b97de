"""Stages 4b and 4c: notes on each piece of a long book, then the profiles and the relations."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field

from chaiwen.engine.desk import Desk, settle, together
from chaiwen.engine.steps.facts import supported
from chaiwen.engine.steps.questions import Questions
from chaiwen.evidence.address import cited
from chaiwen.evidence.wording import folded
from chaiwen.stages.cast import Person
from chaiwen.stages.notes import Note, by_person, leading, notes_in, notes_job, notes_pages
from chaiwen.stages.profiles import GROUP, Profile, chosen, dossier, profile_pages, profiles_job, profiles_material
from chaiwen.stages.relations import (
    MAIN_PEOPLE,
    RELATIONS,
    Relation,
    Relations,
    all_relations,
    relation_pages,
    relations_job,
    relations_material,
    shared_points,
)
from chaiwen.stages.setting import Setting
from chaiwen.stages.standing import Sections, Subject
from chaiwen.stages.story import Story
from chaiwen.stages.stretches import is_long, parts_of, pieces, stretches

Cast = Awaitable[Sequence[Person]]


class Profiled(dict[Person, Profile]):
    """The profiles, and what the notes on the way to them said of relations."""

    noted: Sequence[Relation] = ()


@dataclass
class _Gathered:
    leading: Sequence[Sequence[Person]] = ()
    notes: list[Note] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)


async def _gather(desk: Desk, story: Story, cast: Sequence[Person]) -> _Gathered:
    if not is_long(desk.book):
        return _Gathered()
    parts = parts_of(story, (piece for stretch in stretches(desk.book) for piece in pieces(stretch)))
    found = _Gathered(leading(cast, parts))
    asked = list(zip(parts, found.leading, strict=True))
    answers = await together(*(supported(desk, notes_job(n, *each), each[0]) for n, each in enumerate(asked, 1)))
    for (part, people), answer in zip(asked, answers, strict=True):
        if answer:
            found.notes += notes_in(answer, part, people)
            found.relations += answer.relations
    return found


async def profiles(desk: Desk, whole: Awaitable[Story], people: Cast, world: Awaitable[Setting | None]) -> Profiled:
    story, cast = await whole, await people
    await settle(gathering := asyncio.create_task(_gather(desk, story, cast)), world)
    gathered, known, questions = gathering.result(), await world, Questions(desk, "profiles")
    notes = by_person(gathered.notes)
    wanted = chosen(story, cast, gathered.leading, (name for question in questions.earlier for name in question.marks))
    dossiers = {p.name: dossier(story, p, place, notes.get(p, ()), known) for place, p in enumerate(wanted)}

    def material(group: Sequence[Subject]) -> Sections:
        return profiles_material(story, [dossiers[subject.key] for subject in group])

    asked = questions.about([each.subject for each in dossiers.values()], story, material, GROUP)
    given = await together(*(supported(desk, profiles_job(q, story), story, setting=known) for q, _ in asked))
    written: dict[str, Profile] = {}
    for (question, names), answer in zip(asked, given, strict=True):
        outdated = {folded(name) for name in question.marks if name not in names}
        for profile in answer.profiles if answer else ():
            if (key := folded(profile.name)) in map(folded, names) or key not in (*outdated, *written):
                written[key] = profile  # An answer stored by version 0.1 may be about another group's people.
    found = Profiled({p: written[key] for p in (*wanted, *cast) if (key := folded(p.name)) in written})
    found.noted = gathered.relations
    desk.finish("4b", profile_pages(story, found, notes) | notes_pages(gathered.notes))
    return found


def _sections(desk: Desk, story: Story, main: Sequence[Person], found: Profiled) -> Sections:
    fresh = relations_material(story, {person: found[person].identity for person in main}, found.noted)
    if not is_long(desk.book):
        return fresh
    by_hand = sorted(f"{p.name}{alias.name}" for p in main for alias in p.merged if alias.by_the_author)
    shown = cited(*fresh["各段记下的关系"], *fresh["他们同场的情节点"])
    subject = Subject("relations", len(story.points), shown, f"{bool(found.noted)}{by_hand}")
    ((question, _),) = Questions(desk, "relations").about([subject], story, lambda _: fresh)
    return question.sections


async def relations(
    desk: Desk, whole: Awaitable[Story], people: Cast, profiled: Awaitable[Profiled]
) -> Relations | None:
    story, found, cast = await whole, await profiled, await people
    main = list(found)[:MAIN_PEOPLE]
    job = relations_job(story, cast, _sections(desk, story, main, found)) if shared_points(main) else None
    judged = await supported(desk, job, story)
    failed = not judged if job else any(failure.stage == "4b" for failure in desk.tally.failures)
    answer = None
    if not failed and not desk.old.stands("4c", "cast", RELATIONS):
        answer = all_relations(story, cast, judged.relations if judged else (), found.noted)
    desk.finish("4c", relation_pages(story, cast, answer) if answer else {})
    return answer
