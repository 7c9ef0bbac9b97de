"""Stage 4c: how people stand to each other and how that changes, from the points that they share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from chaiwen.evidence.names import simplified
from chaiwen.stages.cast import Person
from chaiwen.stages.forms import Form, Name, PointId, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.profiles import Profile
from chaiwen.stages.story import Story

RELATIONS = "角色/角色关系.md"
MOST_PEOPLE = 30


class Relation(Form):
    subject: Name
    object: Name
    type: Name
    surface: Text
    real: Text
    point: PointId
    trigger: Text
    stakes: Text
    after: Text
    strength: Literal["强", "中", "弱"]
    inferred: bool


class Relations(Form):
    relations: list[Relation]


def relations_job(story: Story, profiles: Mapping[Person, Profile]) -> Job[Relations] | None:
    people = list(profiles)[:MOST_PEOPLE]
    present = Counter(address for person in people for address in person.points)
    shared = [address for address, count in present.items() if count > 1]
    if not shared:
        return None

    def check(answer: Relations) -> Iterator[str]:
        known = {simplified(person.name) for person in people}
        for row in answer.relations:
            yield from (f"人物名单里没有「{n}」" for n in (row.subject, row.object) if simplified(n) not in known)

    sections = {
        "人物": within(8_000, (f"{person.line}{profiles[person].identity}" for person in people)),
        "他们同场的情节点": story.point_lines(
            40_000, shared, lambda p: p.kind in ("转折点", "状态变化", "冲突", "解决")
        ),
    }
    return form_job("relations", "4c", "角色关系", Relations, sections, story.points, check)


def relation_pages(story: Story, cast: Sequence[Person], answer: Relations) -> dict[str, Page]:
    spelled = {simplified(person.name): person.name for person in cast}
    pairs: dict[tuple[str, str], list[Relation]] = {}
    for row in sorted(answer.relations, key=lambda row: story.rank(row.point)):
        pairs.setdefault((spelled[simplified(row.subject)], spelled[simplified(row.object)]), []).append(row)
    return {RELATIONS: page("relations", pairs=pairs, cast=cast)}
