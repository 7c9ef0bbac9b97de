"""Stage 4b on a long book: who did what, and how people came to stand, in each piece. Every point is read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from chaiwen.evidence.wording import folded
from chaiwen.stages.cast import UNRESOLVED, Person
from chaiwen.stages.forms import Cited, Form, Name, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.relations import Relation
from chaiwen.stages.story import Story
from chaiwen.stages.stretches import PIECE_POINTS, runs_text
from chaiwen.stages.windows import span_label

_MOST_PEOPLE = 16
_FEWEST_POINTS = 5


class Entry(Form):
    name: Name
    story: Cited


class Notes(Form):
    people: list[Entry]
    relations: list[Relation]


@dataclass(frozen=True)
class Note:
    person: Person
    span: str
    text: str


def leading(cast: Sequence[Person], parts: Sequence[Story]) -> list[list[Person]]:
    """For each part, the people who are busiest in it."""
    part_of = {number: index for index, part in enumerate(parts) for number in part.chapters}
    counts = [Counter[Person]() for _ in parts]
    for person in sorted(cast, key=lambda person: person.name):
        for address in person.points if person.tier != UNRESOLVED else ():
            counts[part_of[address.chapter]][person] += 1
    return [[person for person, n in count.most_common(_MOST_PEOPLE) if n >= _FEWEST_POINTS] for count in counts]


def _line(person: Person, part: Story) -> str:
    """It says nothing that a later chapter could change, except the name."""
    others: dict[str, list[int]] = {}
    for chapter in part.chapters:
        for name in person.names.get(chapter, ()):
            if name != person.name:
                others.setdefault(name, []).append(chapter)
    return "｜".join([f"- {person.name}", *(f"第 {runs_text(where)} 章写作{name}" for name, where in others.items())])


def notes_job(index: int, part: Story, people: Sequence[Person]) -> Job[Notes] | None:
    if not people:
        return None
    sections = {"人物": within(3_000, (_line(p, part) for p in people)), "情节点": part.point_lines(PIECE_POINTS)}
    return form_job(f"notes-{index}", "4b", f"人物札记（{span_label(part)}）", Notes, sections, part.points, light=True)


def notes_in(answer: Notes, part: Story, people: Sequence[Person]) -> Iterator[Note]:
    """An entry about someone who was not asked about is passed over."""
    told = {folded(entry.name): entry.story for entry in answer.people}
    return (Note(person, span_label(part), told[key]) for person in people if (key := folded(person.name)) in told)


def by_person(notes: Iterable[Note]) -> Mapping[Person, Sequence[Note]]:
    found: dict[Person, list[Note]] = {}
    for note in notes:
        found.setdefault(note.person, []).append(note)
    return found


def notes_pages(notes: Sequence[Note]) -> dict[str, Page]:
    spans: dict[str, list[Note]] = {}
    for note in notes:
        spans.setdefault(note.span, []).append(note)
    return {"角色/README.md": page("notes", spans=spans)} if notes else {}
