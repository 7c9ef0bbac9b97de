"""Stage 3: the points that no unit claimed. Code adopts those it can relate to a unit, and groups the rest."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from chaiwen.evidence.address import Address
from chaiwen.stages.plot.beats import DOUBTFUL, SURE, Members
from chaiwen.stages.story import Story

FEW = 0.05
"""A smaller share of strays is left alone."""
LEAST_COVERAGE = 0.85
ADOPTED = "[孤立情节归入]"
CLUSTER = 5
_STRONG, _MEDIUM, _LOWERED = 80, 50, 30
_REACH = 2
"""How many chapters from its own points a unit may adopt. A hero is in everything, so people alone prove little."""


@dataclass(frozen=True)
class _Host:
    story: Story
    members: Members

    @cached_property
    def _own(self) -> list[Address]:
        return [address for address, mark in self.members.items() if mark == SURE]

    @cached_property
    def _features(self) -> tuple[set[str], set[str], set[str], set[str]]:
        points = [self.story.points[address] for address in self._own]
        themes = {theme for theme, _ in Counter(point.theme for point in points).most_common(3)} - {"其他"}
        people = {name for point in points for name in point.people}
        return people, themes, {p.place for p in points} - {""}, {p.item for p in points} - {""}

    def relatedness(self, address: Address) -> int:
        """Out of 100. A shared object or a neighbouring point stands in for cause and effect."""
        point, (people, themes, places, items) = self.story.points[address], self._features
        neighbours = (address._replace(point=address.point + step) for step in (-1, 1))
        linked = point.item in items or any(self.members.get(other) == SURE for other in neighbours)
        shared = 50 * len(people.intersection(point.people)) // max(1, len(point.people))
        return shared + 30 * (point.theme in themes) + 10 * (point.place in places) + 10 * linked


def adopt_strays(story: Story, units: Sequence[Members]) -> list[Members]:
    """The units with the strays that relate to them. If coverage stays too low, a weaker relation is enough."""
    owned = {address for members in units for address in members}
    strays = [address for address in story.points if address not in owned]
    grown = [dict(members) for members in units]
    if len(strays) < FEW * len(story.points):
        return grown
    positions = {number: position for position, number in enumerate(story.chapters)}
    near: dict[int, set[int]] = defaultdict(set)
    for index, members in enumerate(units):
        for chapter in {address.chapter for address in members}:
            for step in range(-_REACH, _REACH + 1):
                near[positions[chapter] + step].add(index)
    hosts = [_Host(story, members) for members in units]
    best = {
        address: max((hosts[index].relatedness(address), -index) for index in indexes)
        for address in strays
        if (indexes := near[positions[address.chapter]])
    }
    covered = len(owned) + sum(score >= _MEDIUM for score, _ in best.values())
    least = _MEDIUM if covered >= LEAST_COVERAGE * len(story.points) else _LOWERED
    for address, (score, index) in best.items():
        if score >= least:
            grown[-index][address] = ADOPTED if score >= _STRONG else DOUBTFUL
    return grown


def clusters(story: Story, strays: Sequence[Address]) -> Mapping[str, Sequence[Address]]:
    """By theme, the strays that are many enough to be a plot that was overlooked."""
    themes = defaultdict(list)
    for address in strays if len(strays) >= FEW * len(story.points) else ():
        themes[story.points[address].theme].append(address)
    return {theme: found for theme, found in themes.items() if len(found) >= CLUSTER and theme != "其他"}
