"""Every name in the summaries, chapter by chapter. A name in one chapter is the smallest thing that has an owner."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from chaiwen.evidence.address import Address
from chaiwen.evidence.wording import folded
from chaiwen.stages.story import Story

_LEADING = 3
"""Where a summary has no cast table, someone in this many of its points counts as major."""


@dataclass
class Sighting:
    name: str
    """As the chapter spells it."""
    chapter: int
    points: list[Address] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    deed: str = ""
    importance: str = ""

    @property
    def major(self) -> bool:
        return self.importance == "major" if self.importance else len(self.points) >= _LEADING


Sightings = dict[str, list[Sighting]]
"""By folded name, in reading order."""


def sightings(story: Story, distinct: Container[str] = ()) -> Sightings:
    """Within a chapter, an alias that only one listed person has stands for that person, unless it is `distinct`."""
    found: Sightings = {}
    for chapter, summary in story.entries:
        claims = Counter(name for mention in summary.cast for name in (mention.name, *mention.aliases))
        owner = {a: m.name for m in summary.cast for a in m.aliases if claims[a] == 1 and folded(a) not in distinct}
        here = {
            folded(m.name): Sighting(m.name, chapter.number, [], m.aliases, m.performance, m.importance)
            for m in summary.cast
        }
        for point in summary.points:
            for key, name in {folded(name := owner.get(word, word)): name for word in point.people}.items():
                if key not in here:
                    here[key] = Sighting(name, chapter.number, deed=point.gist)
                here[key].points.append(Address(chapter.number, point.number))
        for key, sighting in here.items():
            if sighting.points:
                found.setdefault(key, []).append(sighting)
    return found


def weight(seen: Iterable[Sighting]) -> int:
    return sum(len(sighting.points) for sighting in seen)
