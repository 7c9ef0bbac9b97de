"""How a book changes its faces and places from one stretch to the next, as code counts it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from chaiwen.evidence.address import Address
from chaiwen.evidence.names import simplified
from chaiwen.stages.cast import Person
from chaiwen.stages.plot.parts import Part, Unit, units_of
from chaiwen.stages.plot.whole import Plot

_LEADS = 6
_PLACES = 3


@dataclass(frozen=True)
class Phase:
    part: Part
    places: Sequence[tuple[str, bool]]
    """The commonest, each with whether the book has not been there before."""
    entering: Sequence[str]
    """Its leading people who led no earlier phase."""
    leaving: Sequence[str]
    """Its leading people who have no later part, though they may be spoken of."""
    payoffs: float
    """In ten chapters."""


def _last_deed(person: Person) -> Address:
    last = (person.acting or person.chapters)[-1]
    return next(address for address in reversed(person.points) if address.chapter == last)


def phases(plot: Plot, cast: Sequence[Person]) -> list[Phase]:
    """A phase is an arc, or a unit if the book is too short for arcs."""
    story, paid = plot.story, Counter(loop.point for loop in plot.loops.values())
    present = defaultdict(list)
    for person in cast:
        for address in person.points:
            present[address].append(person)
    found, visited, led = [], set[str](), set[Person]()
    for part in plot.arcs or plot.units:
        own = {address for unit in units_of(part) for address in unit.points}
        points = sorted(own, key=story.rank)
        leads = [person for person, _ in Counter(p for address in points for p in present[address]).most_common(_LEADS)]
        places = Counter(place for address in points if (place := story.points[address].place))
        goes_on = points[-1].chapter != story.entries[-1][0].number
        phase = Phase(
            part=part,
            places=[(place, simplified(place) not in visited) for place, _ in places.most_common(_PLACES)],
            entering=[person.name for person in leads if person not in led],
            leaving=[person.name for person in leads if goes_on and _last_deed(person) in own],
            payoffs=10 * sum(paid[address] for address in points) / len(part.chapters),
        )
        found.append(phase)
        visited, led = visited | set(map(simplified, places)), led | set(leads)
    return found


def repeated_tags(plot: Plot) -> list[tuple[str, list[Unit]]]:
    """The tropes that the book comes back to, the commonest first."""
    tagged = defaultdict(list)
    for unit in plot.units:
        for tag in dict.fromkeys(unit.text.tags):
            tagged[tag].append(unit)
    return sorted(((tag, units) for tag, units in tagged.items() if units[1:]), key=lambda item: -len(item[1]))
