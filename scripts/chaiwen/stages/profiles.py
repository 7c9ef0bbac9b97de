"""Stage 4b: a profile for each person who matters, a few people to a job."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from pydantic import Field

from chaiwen.evidence.names import simplified
from chaiwen.stages.cast import UNRESOLVED, Person
from chaiwen.stages.forms import Cited, Form, Name, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.pages import Page, file_names, page
from chaiwen.stages.setting import Setting
from chaiwen.stages.story import Story

MOST_PROFILES = 60
GROUP = 6
_FEWEST_POINTS = 10
"""With fewer points than this, a supporting figure's profile would be padding."""


class Profile(Form):
    name: Name
    identity: Cited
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

    def of(self, person: Person) -> Profile | None:
        return next((p for p in self.profiles if simplified(p.name) == simplified(person.name)), None)


def profile_groups(story: Story, cast: Sequence[Person]) -> list[Sequence[Person]]:
    known = [person for person in cast if person.tier != UNRESOLVED]
    wanted = [person for person in known if person.tier in ("主角", "反派") or len(person.points) >= _FEWEST_POINTS]
    most = min(MOST_PROFILES, 14 + len(story.entries) // 2)
    chosen = sorted(wanted, key=lambda person: person.tier == "功能角色")[:most]
    return [chosen[start : start + GROUP] for start in range(0, len(chosen), GROUP)]


def profiles_job(index: int, story: Story, setting: Setting | None, group: Sequence[Person]) -> Job[Profiles]:
    def check(answer: Profiles) -> Iterator[str]:
        yield from (f"缺少「{person.name}」的档案" for person in group if not answer.of(person))

    budget = 40_000 if index == 1 else 18_000
    points = {address for person in group for address in story.choose(budget // len(group), person.points)}
    sections = {
        "要写档案的人物": within(2_000, (person.line for person in group)),
        "等级与势力": within(3_000, setting.lines("power", "factions")) if setting else [],
        "他们参与的情节点": story.point_lines(budget, points),
    }
    label = f"角色档案（{group[0].name}等）"
    return form_job(f"profiles-{index}", "4b", label, Profiles, sections, story.points, check)


def profile_pages(story: Story, profiles: Mapping[Person, Profile]) -> dict[str, Page]:
    names = file_names((person.name for person in profiles), ["角色关系"])
    return {
        f"角色/{name}": page("profile", person=person, profile=profile, total=len(story.entries))
        for name, (person, profile) in zip(names, profiles.items(), strict=True)
    }
