"""Stage 4c: how people stand to each other and how that changes, from the points that they share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal

from chaiwen.evidence.address import Address, cited
from chaiwen.evidence.wording import folded
from chaiwen.stages.cast import Person
from chaiwen.stages.forms import Form, Name, PointId, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.mermaid import Arrow, flowchart
from chaiwen.stages.packets import size, within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.standing import Sections
from chaiwen.stages.story import Story

RELATIONS = "角色/角色关系.md"
MAIN_PEOPLE = 30
"""Their relations are judged over the whole book. Everyone else's come from the notes on its pieces."""
_DRAWN_PEOPLE, _DRAWN_ARROWS = 14, 28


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


def _finder(cast: Sequence[Person]) -> dict[str, Person]:
    """By folded name, or by an alias that only one person has."""
    bearers = Counter(folded(alias) for person in cast for alias in person.aliases)
    aliases = {folded(alias): person for person in cast for alias in person.aliases if bearers[folded(alias)] == 1}
    return aliases | {folded(person.name): person for person in cast}


def by_pair(
    story: Story, cast: Sequence[Person], rows: Iterable[Relation]
) -> dict[tuple[Person, Person], list[Relation]]:
    """Each direction's phases in order, the main people's first. Rows about nobody in the cast are passed over."""
    people, places = _finder(cast), {person: place for place, person in enumerate(cast)}
    pairs: dict[tuple[Person, Person], list[Relation]] = {}
    for row in sorted((row for row in rows if row.point in story.points), key=lambda row: story.rank(row.point)):
        one, other = people.get(folded(row.subject)), people.get(folded(row.object))
        if one and other and one is not other:
            pairs.setdefault((one, other), []).append(
                row.model_copy(update={"subject": one.name, "object": other.name})
            )
    return dict(sorted(pairs.items(), key=lambda item: sorted(places[person] for person in item[0])))


def shared_points(people: Iterable[Person]) -> list[Address]:
    return [address for address, n in Counter(a for person in people for a in person.points).items() if n > 1]


def relations_material(story: Story, identities: Mapping[Person, str], noted: Sequence[Relation]) -> Sections:
    """With `noted` rows to go by, a few points are enough."""
    phases = chain(*by_pair(story, list(identities), noted).values())
    lines = within(20_000, (f"[{r.point}] {r.subject} → {r.object}｜{r.type}｜{r.trigger}｜{r.after}" for r in phases))
    return {
        "人物": within(3_000 if lines else 8_000, (f"{person.line}{text}" for person, text in identities.items())),
        "各段记下的关系": lines,
        "他们同场的情节点": story.point_lines(
            max(2_000, 12_000 - size(lines)) if lines else 40_000,
            shared_points(identities),
            lambda point: point.kind in ("转折点", "状态变化", "冲突", "解决"),
        ),
    }


def relations_job(story: Story, cast: Sequence[Person], sections: Sections) -> Job[Relations]:
    def review(answer: Relations) -> Iterator[str]:
        known, listed = _finder(cast), folded("".join(sections["人物"]))
        for name in (name for row in answer.relations for name in (row.subject, row.object)):
            if folded(name) not in known and folded(name) not in listed:
                yield f"人物名单里没有「{name}」"

    citable = {*story.points, *cited(*chain(*sections.values()))}
    return form_job("relations", "4c", "角色关系", Relations, sections, citable, review=review)


def all_relations(
    story: Story, cast: Sequence[Person], judged: Sequence[Relation], noted: Sequence[Relation]
) -> Relations:
    """The judged rows, and the noted ones that tell of another pair or of a later change."""
    pairs = by_pair(story, cast, judged)
    for pair, rows in by_pair(story, cast, noted).items():
        phases = pairs.setdefault(pair, [])
        for row in rows:
            if not phases or (story.rank(row.point) > story.rank(phases[-1].point) and row.type != phases[-1].type):
                phases.append(row)
    return Relations.model_construct(relations=list(chain(*by_pair(story, cast, chain(*pairs.values())).values())))


def relation_pages(story: Story, cast: Sequence[Person], answer: Relations) -> dict[str, Page]:
    pairs = by_pair(story, cast, answer.relations)
    related = {person for pair in pairs for person in pair}
    drawn = set([person for person in cast if person in related][:_DRAWN_PEOPLE])
    last = [phases[-1] for pair, phases in pairs.items() if drawn.issuperset(pair)][:_DRAWN_ARROWS]
    graph = flowchart([Arrow(row.subject, row.object, row.type, row.inferred) for row in last])
    named = {(one.name, other.name): phases for (one, other), phases in pairs.items()}
    return {RELATIONS: page("relations", pairs=named, cast=cast, graph=graph)}
