"""Stage 3: a plot unit that lies inside another, which is then too coarse."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

from chaiwen.stages.plot.beats import SURE, Members
from chaiwen.stages.plot.units import UnitText


def nested_pairs(units: Sequence[Members]) -> list[tuple[int, int]]:
    """By position, the pairs in which the first unit holds over half of the second's points."""
    owners = defaultdict(list)
    for index, members in enumerate(units):
        for address in members:
            owners[address].append(index)
    shared = Counter(pair for indexes in owners.values() for pair in permutations(indexes, 2))
    return [(outer, inner) for (outer, inner), count in shared.items() if 2 * count > len(units[inner])]


def unnest(units: Sequence[tuple[UnitText, Members]]) -> list[Members]:
    """The larger unit gives up the smaller one's sure points, apart from those at which its own phases begin.

    If that would take half of it, the two may be one plot, which code cannot judge. They stay, for the self-check.
    """
    found = [members for _, members in units]
    for outer, inner in nested_pairs(found):
        text, whole = units[outer]
        turns = text.development, text.climax, text.ending
        kept = {a: mark for a, mark in found[outer].items() if found[inner].get(a) != SURE or a in turns}
        if len(found[inner]) < len(found[outer]) and 2 * len(kept) > len(whole):
            found[outer] = kept
    return found
