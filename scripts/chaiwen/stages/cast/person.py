"""One member of the cast, and how much of the book is theirs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from chaiwen.evidence.address import Address
from chaiwen.stages.cast.forms import Alias, Identity
from chaiwen.stages.cast.sightings import Sighting, weight

UNRESOLVED = "待确认的称呼"
"""The tier of a name that may be someone else's, but was not merged."""
FUNCTIONAL = "功能角色"
_ARC = 30
"""A share of chapters is judged within an arc, over no fewer than this many. A longer absence ends the arc."""


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    """Namesakes are told apart in brackets: 王三（车夫）."""
    tier: str
    merged: Sequence[Alias]
    unmerged: Sequence[Alias]
    points: Sequence[Address]
    called: Sequence[str] = ()
    """What else the summaries say that this person, and nobody else, is called."""
    names: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """By chapter, the names under which the summary has this person."""
    acting: Sequence[int] = ()
    """The chapters in which they are more than a minor figure. In the others they may only be spoken of."""

    @cached_property
    def chapters(self) -> list[int]:
        return list(dict.fromkeys(address.chapter for address in self.points))

    @property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys([*(alias.name for alias in self.merged), *self.called]))

    @property
    def line(self) -> str:
        aliases = f"，又称{'、'.join(alias.name for alias in self.merged)}" if self.merged else ""
        return f"- {self.name}（{self.tier}{aliases}）"


def _share(active: Sequence[int], total: int) -> float:
    """In the arc where it is greatest. `active` are positions of chapters, in order."""
    arcs: list[list[int]] = []
    for position in active:
        if not arcs or position - arcs[-1][-1] > _ARC:
            arcs.append([])
        arcs[-1].append(position)
    return max(len(arc) / min(total, max(_ARC, arc[-1] - arc[0] + 1)) for arc in arcs)


def tier(
    seen: Sequence[Sighting], opinions: Sequence[Identity], positions: Mapping[int, int], per_chapter: float
) -> str:
    """A valet is in many chapters too, so 核心配角 also takes two as a major figure, or a chapter's worth of points."""
    share = _share(sorted({positions[sighting.chapter] for sighting in seen}), len(positions))
    votes = Counter(opinion.role for opinion in reversed(opinions))
    role = votes.most_common(1)[0][0] if votes else "配角"
    if role == "反派":
        return role
    if role == "主角" and share >= 0.5:
        return role
    carried = len({sighting.chapter for sighting in seen if sighting.major})
    core = share >= 0.2 and (carried >= min(2, len(positions)) or weight(seen) >= per_chapter)
    return "核心配角" if core or role == "主角" or any(opinion.subplot for opinion in opinions) else FUNCTIONAL
