"""The whole book's plot, assembled by code from its windows: ids, ranges, lengths and shares."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from chaiwen.evidence.address import Address, cited
from chaiwen.stages.packets import size, within
from chaiwen.stages.pages import file_names
from chaiwen.stages.plot.arcs import OVERVIEW
from chaiwen.stages.plot.beats import SURE, Information, Loop, Members, Thread, Trigger, Window
from chaiwen.stages.plot.nesting import nested_pairs, unnest
from chaiwen.stages.plot.parts import Arc, Part, Unit
from chaiwen.stages.plot.seams import Seam
from chaiwen.stages.plot.strays import adopt_strays
from chaiwen.stages.plot.units import UnitText
from chaiwen.stages.standing import settled_basis
from chaiwen.stages.story import Story
from chaiwen.stages.windows import span_of

_INDEX_FILES = ("README", "故事线", "节奏", "情绪模块", "散落情节")
_EXPECTED_UNITS = ((29, 3, 6), (100, 5, 15), (300, 10, 25))
"""Up to so many chapters, so many plots. Longer books are expected to have 15 to 40."""


@dataclass(frozen=True)
class Plot:
    story: Story
    units: Sequence[Unit]
    loops: Mapping[str, Loop]
    triggers: Mapping[str, Trigger]
    information: Sequence[Information]
    threads: Sequence[Thread] = ()
    arcs: Sequence[Arc] = ()
    """Only a long book has them."""
    reduced: Sequence[Part] = ()
    """On a long book, the level at which one packet holds the whole plot."""
    unread: int = 0
    """Windows whose job was skipped."""

    @cached_property
    def _owners(self) -> Mapping[Address, list[Unit]]:
        owners = defaultdict(list)
        for unit in self.units:
            for address in unit.points:
                owners[address].append(unit)
        return dict(owners)

    @cached_property
    def strays(self) -> list[Address]:
        return [address for address in self.story.points if address not in self._owners]

    @property
    def coverage(self) -> float:
        return len(self._owners) / len(self.story.points)

    @property
    def overlap(self) -> float:
        return sum(len(units) > 1 for units in self._owners.values()) / len(self.story.points)

    @property
    def covered_chapters(self) -> int:
        return len({address.chapter for address in self._owners})

    @property
    def expected_units(self) -> tuple[int, int]:
        return next(((low, high) for most, low, high in _EXPECTED_UNITS if len(self.story.entries) <= most), (15, 40))

    @property
    def count_is_usual(self) -> bool:
        """Of the units, or of a long book's arcs."""
        low, high = self.expected_units
        return any(0.7 * low <= len(level) <= 1.3 * high for level in (self.units, self.arcs, self.reduced))

    @property
    def nested(self) -> list[tuple[Unit, Unit]]:
        """Pairs in which the first unit holds over half of the second's points."""
        pairs = nested_pairs([unit.points for unit in self.units])
        return [(self.units[outer], self.units[inner]) for outer, inner in pairs]

    @cached_property
    def settled_basis(self) -> str | None:
        return (basis := settled_basis(self.story)) and f"{self.unread} {basis}"

    def units_at(self, address: Address) -> list[Unit]:
        return self._owners.get(address, [])

    def distance(self, thread: Thread) -> int:
        """The chapters from its planting to its repayment, or to the end if it is still open."""
        return len(self.story.stretch([thread.planted, thread.repaid or Address(self.story.entries[-1][0].number)])) - 1

    def loop_span(self, loop: Loop) -> str:
        return span_of(self.story.stretch([loop.point, *cited(loop.setup, loop.release, loop.reaction)]))

    def overview_lines(self) -> list[str]:
        return within(OVERVIEW, (f"- {part.line}" for part in self.reduced or self.units))

    def loop_lines(self, budget: int) -> list[str]:
        """The smaller payoffs are left out before any is shortened."""
        for sizes in ("小中大", "中大", "大"):
            loops = (loop for loop in self.loops.values() if loop.size in sizes)
            lines = [f"[{x.point}] {x.size}爽点：{x.release} 铺垫：{x.setup} 反应：{x.reaction}" for x in loops]
            if size(lines) <= 2 * budget:
                break
        return within(budget, lines)

    def trigger_lines(self, budget: int) -> list[str]:
        return within(budget, (f"[{x.point}] {x.emotion}：{x.event}" for x in self.triggers.values()))

    def thread_lines(self, budget: int) -> list[str]:
        def line(thread: Thread) -> str:
            return f"- [{thread.planted}]埋，{f'[{thread.repaid}]收' if thread.repaid else '未收'}：{thread.content}"

        return within(budget, map(line, [thread for thread in self.threads if thread.major] or self.threads))

    def point_lines(self, budget: int) -> list[str]:
        """First the points that the windows singled out. A long book gets only those, in a third of the room."""
        story = self.story
        notable = {
            row.point for rows in (self.information, self.loops.values(), self.triggers.values()) for row in rows
        }
        notable |= {a for thread in self.threads if thread.major for a in (thread.planted, thread.repaid) if a}
        if self.reduced:
            return story.point_lines(budget // 3, notable)
        room = budget - size(story.point_lines(budget, notable))
        return story.point_lines(budget, [*notable, *story.choose(room, story.points.keys() - notable)])


def _joined(windows: Sequence[Window], seams: Mapping[int, Seam]) -> list[tuple[int, UnitText, Members]]:
    """`seams` are keyed by the window before them. A unit keeps the index of its first window."""
    drafts: dict[tuple[int, int], tuple[int, UnitText, Members]] = {}
    for window in windows:
        for number, (text, members) in enumerate(zip(window.plot.units, window.members, strict=True), 1):
            drafts[window.index, number] = window.index, text, members
        for join in seam.joins if (seam := seams.get(window.index - 1)) else ():
            index, _, members = drafts.pop((window.index - 1, join.left))
            drafts[window.index, join.right] = index, join.unit, members | drafts[window.index, join.right][2]
    return list(drafts.values())


def assemble(story: Story, windows: Sequence[Window], seams: Mapping[int, Seam]) -> Plot:
    drafts = _joined(windows, seams)
    drafts.sort(key=lambda draft: min((mark != SURE, story.rank(address)) for address, mark in draft[2].items()))
    files = file_names((text.title for _, text, _ in drafts), _INDEX_FILES)
    members = adopt_strays(story, unnest([(text, points) for _, text, points in drafts]))
    units = [
        Unit(f"U{number}", file, text, {a: points[a] for a in sorted(points, key=story.rank)}, story, index)
        for number, (file, (index, text, _), points) in enumerate(zip(files, drafts, members, strict=True), 1)
    ]

    def position(item: Loop | Trigger | Information) -> int:
        return story.rank(item.point)

    beats = [window.beats for window in windows if window.beats]
    loops = sorted((loop for found in beats for loop in found.loops), key=position)
    triggers = sorted((trigger for found in beats for trigger in found.triggers), key=position)
    return Plot(
        story,
        units,
        {f"RH-{number:03}": loop for number, loop in enumerate(loops, 1)},
        {f"TR-{number:03}": trigger for number, trigger in enumerate(triggers, 1)},
        sorted((row for found in beats for row in found.information), key=position),
    )
