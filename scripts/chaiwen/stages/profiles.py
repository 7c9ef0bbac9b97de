"""Stage 4b: a profile for each person who matters, a few people to a job."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Annotated

from pydantic import Field

from chaiwen.evidence.address import cited
from chaiwen.evidence.wording import folded
from chaiwen.stages.cast import UNRESOLVED, Person
from chaiwen.stages.cast.person import FUNCTIONAL
from chaiwen.stages.forms import Cited, Form, Name, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.notes import Note
from chaiwen.stages.packets import size, spread, within
from chaiwen.stages.pages import Page, file_names, page
from chaiwen.stages.setting import Setting
from chaiwen.stages.standing import Question, Sections, Subject
from chaiwen.stages.story import Story

GROUP = 6
_FEWEST_POINTS = 10
"""With fewer points than this, a supporting figure's profile would be padding."""
_ROOM = {False: (6_600, 3_000), True: (4_000, 1_100)}
"""For each of the first six people and for each other, in characters, by whether there are notes on them."""


class Profile(Form):
    name: Name
    identity: Cited
    drive: Cited | None = None
    experience: Cited
    personality: Cited
    abilities: Text
    relations: Text
    growth: Text
    arc: Text
    events: Annotated[list[Cited], Field(min_length=1, max_length=5)]
    craft: Text


class Profiles(Form):
    profiles: list[Profile]

    def of(self, name: str) -> Profile | None:
        return next((profile for profile in self.profiles if folded(profile.name) == folded(name)), None)


def chosen(
    story: Story, cast: Sequence[Person], leading: Sequence[Sequence[Person]], kept: Iterable[str]
) -> list[Person]:
    """The whole book's main people, then each piece's in turn. Whoever is `kept` has a profile already, and stays."""
    known = [person for person in cast if person.tier != UNRESOLVED]
    wanted = [person for person in known if person.tier in ("主角", "反派") or len(person.points) >= _FEWEST_POINTS]
    wanted.sort(key=lambda person: person.tier == FUNCTIONAL)
    most = max(min(60, 14 + len(story.entries) // 2), len(story.entries) // 17)
    picked = dict.fromkeys(wanted[: most // 4])
    eligible = set(wanted).difference(picked)
    for row in zip_longest(*([person for person in people if person in eligible] for people in leading)):
        picked |= dict.fromkeys(
            spread([person for person in row if person and person not in picked], most - len(picked))
        )
    taken, names = set([*dict.fromkeys(chain(picked, wanted))][:most]), set(kept)
    return [person for person in wanted if person in taken or person.name in names]


@dataclass(frozen=True)
class Dossier:
    """What a model is shown of one person."""

    subject: Subject
    line: str
    notes: Sequence[str]
    standing: Sequence[str]
    """Ranks and factions."""


def _standing(person: Person, setting: Setting) -> Iterator[str]:
    names = {folded(name) for name in (person.name, *person.aliases)}
    steps = [step for step in setting.power.steps if folded(step.person) in names] if setting.power else []
    if steps:
        yield f"- {person.name}的晋升：{' → '.join(f'{step.rank}[{step.point}]' for step in spread(steps, 12))}"
    if factions := [faction.name for faction in setting.factions if names.intersection(map(folded, faction.people))]:
        yield f"- {person.name}属于{'、'.join(factions)}"


def dossier(story: Story, person: Person, place: int, notes: Sequence[Note], setting: Setting | None) -> Dossier:
    """`place` counts from 0 among the people who get a profile. Their first and last points are always shown."""
    room = _ROOM[bool(notes)][place >= GROUP]
    told = within(2 * room, (f"- {person.name}：{note.text}" for note in notes))
    points = {person.points[0], *story.choose(max(room // 2, room - size(told)), person.points), person.points[-1]}
    line = person.line + (
        f"只指第 {'、'.join(map(str, spread(person.chapters, 12)))} 章里的这个人" if "（" in person.name else ""
    )
    terms = f"{bool(notes)}{[alias.name for alias in person.merged if alias.by_the_author]}"
    subject = Subject(person.name, len(person.points), sorted(points, key=story.rank), terms)
    return Dossier(subject, line, told, list(_standing(person, setting)) if setting else [])


def profiles_material(story: Story, group: Sequence[Dossier]) -> Sections:
    notes = within(36_000, (line for each in group for line in each.notes))
    points = {address for each in group for address in each.subject.shown}
    return {
        "要写档案的人物": within(2_000, (each.line for each in group)),
        "等级与势力": within(3_000, (line for each in group for line in each.standing)),
        "他们在各段的经历": notes,
        "他们参与的情节点": story.point_lines(50_000 - size(notes), points),
    }


def profiles_job(question: Question, story: Story) -> Job[Profiles]:
    def review(answer: Profiles) -> Iterator[str]:
        yield from (f"缺少「{name}」的档案" for name in question.marks if not answer.of(name))

    citable = {*story.points, *cited(*chain(*question.sections.values()))}
    label = f"角色档案（{next(iter(question.marks))}等）"
    return form_job(f"profiles-{question.index}", "4b", label, Profiles, question.sections, citable, review=review)


def profile_pages(
    story: Story, profiles: Mapping[Person, Profile], notes: Mapping[Person, Sequence[Note]]
) -> dict[str, Page]:
    names = file_names((person.name for person in profiles), ["角色关系", "README"])
    total = len(story.entries)
    return {
        f"角色/{name}": page("profile", person=person, profile=profile, notes=notes.get(person, ()), total=total)
        for name, (person, profile) in zip(names, profiles.items(), strict=True)
    }
