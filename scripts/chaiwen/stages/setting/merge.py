"""What code can combine, it does: no step, rank, place or faction depends on a model copying it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from chaiwen.evidence.wording import folded
from chaiwen.stages.packets import spread
from chaiwen.stages.setting.forms import Entry, Faction, Power, Setting

T = TypeVar("T")
_MOST_PEOPLE, _MOST_EVENTS = 10, 6


def _first_of_each(items: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    found: dict[Hashable, T] = {}
    for item in items:
        found.setdefault(key(item), item)
    return list(found.values())


def factions_by_name(parts: Sequence[Setting]) -> list[list[Faction]]:
    found: dict[str, list[Faction]] = {}
    for faction in (faction for part in parts for faction in part.factions):
        found.setdefault(folded(faction.name), []).append(faction)
    return list(found.values())


def _faction(same: Sequence[Faction]) -> Faction:
    """As it last stood, with its people and its history from all the parts."""
    people = _first_of_each((name for faction in same for name in faction.people), folded)
    events = list(dict.fromkeys(event for faction in same for event in faction.events))
    return same[-1].model_copy(update={"people": spread(people, _MOST_PEOPLE), "events": spread(events, _MOST_EVENTS)})


def _ranks(ordered: Sequence[Entry], powers: Sequence[Power]) -> list[Entry]:
    """A rank that is missing goes below the next one of its own part, or else on top."""
    ladder = list(ordered)

    def place(rank: Entry) -> int | None:
        name = folded(rank.name)
        return next(
            (n for n, kept in enumerate(ladder) if name in folded(kept.name) or folded(kept.name) in name), None
        )

    for power in powers:
        for at, rank in enumerate(power.ranks):
            if place(rank) is None:
                above = (n for other in power.ranks[at:] if (n := place(other)) is not None)
                ladder.insert(next(above, len(ladder)), rank)
    return ladder


def _power(parts: Sequence[Setting], judged: Power | None) -> Power | None:
    if not (powers := [part.power for part in parts if part.power]):
        return judged
    base = judged or powers[0]
    steps = (step for power in (*powers, base) for step in power.steps)
    once = _first_of_each(steps, lambda step: (folded(step.person), folded(step.rank)))
    return base.model_copy(update={"ranks": _ranks(base.ranks, powers), "steps": once})


def merged(parts: Sequence[Setting], judged: Setting | None) -> Setting:
    """`parts` are in reading order, and `judged` is a model's combination of them, if there is one."""
    retold = {folded(faction.name): faction for faction in judged.factions} if judged else {}
    factions = [retold.pop(folded(same[0].name), _faction(same)) for same in factions_by_name(parts)]
    places = (place for part in (*parts, judged) if part for place in part.places)
    base = judged or parts[0].model_copy(
        update={
            "rules": list(dict.fromkeys(rule for part in parts for rule in part.rules)),
            "special": list(dict.fromkeys(rule for part in parts for rule in part.special)),
            "edge": next((part.edge for part in reversed(parts) if part.edge), None),
            "impersonal": next((part.impersonal for part in reversed(parts) if part.impersonal), None),
        }
    )
    return base.model_copy(
        update={
            "power": _power(parts, judged.power if judged else None),
            "places": _first_of_each(places, lambda place: folded(place.name)),
            "factions": [*factions, *retold.values()],
        }
    )
