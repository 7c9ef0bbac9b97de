"""How a book changes its faces and places from one stretch to the next, as code counts it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from chaiwen.evidence.names import simplified
from chaiwen.stages.cast import Person
from chaiwen.stages.parts import Part, Unit
from chaiwen.stages.plot import Plot
from chaiwen.stages.windows import span_of

_LEADS = 6
_PLACES = 3


@dataclass(frozen=True)
class Phase:
    part: Part
    span: str
    places: Sequence[tuple[str, bool]]
    """The commonest, each with whether the book has not been there before."""
    entering: Sequence[str]
    """Its leading people who led no earlier phase."""
    leaving: Sequence[str]
    """Those who led the phase before and are absent."""
    payoffs: float
    """In ten chapters."""


def phases(plot: Plot, cast: Sequence[Person]) -> list[Phase]:
    """A phase lasts from the start of an arc, or of a unit if there are no arcs, to the start of the next."""
    story, positions = plot.story, {number: n for n, number in enumerate(plot.story.chapters)}
    starts: dict[int, Part] = {}
    for part in plot.arcs or plot.units:
        starts.setdefault(positions[part.chapters[0].number] if starts else 0, part)
    present: dict[int, Counter[str]] = defaultdict(Counter)
    for person in cast:
        for address in person.points:
            present[address.chapter][person.name] += 1
    paid = Counter(loop.point.chapter for loop in plot.loops.values())
    found, visited, led, before = [], set[str](), set[str](), list[str]()
    for start, end in pairwise([*sorted(starts), len(positions)]):
        entries, people = story.entries[start:end], Counter[str]()
        chapters = [chapter for chapter, _ in entries]
        for chapter in chapters:
            people.update(present[chapter.number])
        leads = [name for name, _ in people.most_common(_LEADS)]
        places = Counter(point.place for _, summary in entries for point in summary.points if point.place)
        phase = Phase(
            part=starts[start],
            span=span_of(chapters),
            places=[(place, simplified(place) not in visited) for place, _ in places.most_common(_PLACES)],
            entering=[name for name in leads if name not in led],
            leaving=[name for name in before if name not in people],
            payoffs=10 * sum(paid[chapter.number] for chapter in chapters) / len(chapters),
        )
        found.append(phase)
        visited, led, before = visited | set(map(simplified, places)), led | set(leads), leads
    return found


def repeated_tags(plot: Plot) -> list[tuple[str, list[Unit]]]:
    """The tropes that the book comes back to, the commonest first."""
    tagged = defaultdict(list)
    for unit in plot.units:
        for tag in dict.fromkeys(unit.text.tags):
            tagged[tag].append(unit)
    return sorted(((tag, units) for tag, units in tagged.items() if units[1:]), key=lambda item: -len(item[1]))
