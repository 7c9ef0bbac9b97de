"""The whole book's plot, assembled by code from its windows: ids, ranges, lengths and shares."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, permutations

from chaiwen.evidence.address import Address, chapter_range, cited
from chaiwen.library.book import Chapter
from chaiwen.stages.packets import within
from chaiwen.stages.pages import file_names
from chaiwen.stages.story import Story
from chaiwen.stages.windows import Information, Loop, Seam, Trigger, UnitDraft, UnitText, Window

_INDEX_FILES = ("README", "故事线", "节奏", "情绪模块", "散落情节")
_EXPECTED_UNITS = ((29, 3, 6), (100, 5, 15), (300, 10, 25))
"""Up to so many chapters, so many units. Longer books are expected to have 15 to 40."""


def span_of(chapters: Sequence[Chapter]) -> str:
    return chapter_range(chapters[0].number, chapters[-1].number)


@dataclass(frozen=True, eq=False)
class Unit:
    id: str
    file: str
    text: UnitText
    points: Mapping[Address, bool]
    """In reading order, each with whether it surely belongs here."""
    story: Story

    @cached_property
    def core(self) -> list[Address]:
        """The sure points. They alone set the unit's range, which one doubtful point far off would distort."""
        return [address for address, sure in self.points.items() if sure] or list(self.points)

    @property
    def chapters(self) -> list[Chapter]:
        """Those in which the unit moves. Where plots interweave, they are fewer than its range holds."""
        return [self.story.chapters[number] for number in dict.fromkeys(address.chapter for address in self.core)]

    @property
    def span(self) -> str:
        return span_of(self.chapters)

    @property
    def is_woven(self) -> bool:
        return len(self.chapters) < len(self.story.stretch(self.core))

    @property
    def chars(self) -> float:
        return sum(self.story.chars_per_point[address.chapter] for address in self.core)

    @property
    def confidence(self) -> float:
        return sum(self.points.values()) / len(self.points)

    @property
    def phases(self) -> list[str]:
        """The chapters of the set-up, development, climax and ending. A phase that the unit lacks is empty."""
        turns = (self.text.development, self.text.climax, self.text.ending)
        chapters: list[list[int]] = [[], [], [], []]
        starts = {phase: self.story.rank(turn) for phase, turn in enumerate(turns, 1) if turn}
        for address in self.core:
            begun = (phase for phase, start in starts.items() if start <= self.story.rank(address))
            chapters[max(begun, default=0)].append(address.chapter)
        return [chapter_range(numbers[0], numbers[-1]) if numbers else "" for numbers in chapters]


@dataclass(frozen=True)
class Plot:
    story: Story
    units: Sequence[Unit]
    loops: Mapping[str, Loop]
    triggers: Mapping[str, Trigger]
    information: Sequence[Information]

    @cached_property
    def _owners(self) -> Counter[Address]:
        return Counter(address for unit in self.units for address in unit.points)

    @property
    def strays(self) -> list[Address]:
        return [address for address in self.story.points if address not in self._owners]

    @property
    def coverage(self) -> float:
        return len(self._owners) / len(self.story.points)

    @property
    def overlap(self) -> float:
        return sum(count > 1 for count in self._owners.values()) / len(self.story.points)

    @property
    def covered_chapters(self) -> int:
        return len({address.chapter for address in self._owners})

    @property
    def expected_units(self) -> tuple[int, int]:
        return next(((low, high) for most, low, high in _EXPECTED_UNITS if len(self.story.entries) <= most), (15, 40))

    @property
    def count_is_usual(self) -> bool:
        low, high = self.expected_units
        return 0.7 * low <= len(self.units) <= 1.3 * high

    @property
    def nested(self) -> list[tuple[Unit, Unit]]:
        """Pairs in which the first unit holds over half of the second's points."""
        pairs = permutations((unit for unit in self.units if any(self._owners[a] > 1 for a in unit.points)), 2)
        return [(a, b) for a, b in pairs if 2 * len(a.points.keys() & b.points.keys()) > len(b.points)]

    @property
    def longest_gap(self) -> Sequence[Chapter]:
        """The longest run of chapters without a payoff."""
        chapters, paid = list(self.story.chapters.values()), {loop.point.chapter for loop in self.loops.values()}
        marks = [-1, *(index for index, chapter in enumerate(chapters) if chapter.number in paid), len(chapters)]
        return max((chapters[before + 1 : after] for before, after in pairwise(marks)), key=len)

    def climaxes(self, size: str) -> list[int]:
        return list(dict.fromkeys(loop.point.chapter for loop in self.loops.values() if loop.size == size))

    def units_at(self, address: Address) -> list[Unit]:
        return [unit for unit in self.units if address in unit.points]

    def loop_span(self, loop: Loop) -> str:
        return span_of(self.story.stretch([loop.point, *cited(loop.setup, loop.release, loop.reaction)]))

    def unit_lines(self, budget: int, with_ids: bool = False) -> list[str]:
        lines = (
            f"{unit.id if with_ids else '-'} {unit.text.title}（{unit.text.type}，{unit.span}）{unit.text.summary}"
            for unit in self.units
        )
        return within(budget, lines)

    def loop_lines(self, budget: int) -> list[str]:
        loops = self.loops.values()
        return within(
            budget, (f"[{x.point}] {x.size}爽点：{x.release} 铺垫：{x.setup} 反应：{x.reaction}" for x in loops)
        )

    def trigger_lines(self, budget: int) -> list[str]:
        return within(budget, (f"[{x.point}] {x.emotion}：{x.event}" for x in self.triggers.values()))


def _members(draft: UnitDraft, story: Story) -> dict[Address, bool]:
    spans = [(span, True) for span in draft.points] + [(span, False) for span in draft.doubtful]
    return {address: sure for span, sure in spans for address in story.between(*span)}


def assemble(story: Story, read: Sequence[Window | None], seams: Sequence[Seam | None]) -> Plot:
    """`seams[i]` lies between windows `i` and `i + 1`. A unit is joined once at most: its text covers two halves."""
    windows = {index: window for index, window in enumerate(read) if window}
    drafts: dict[tuple[int, int], tuple[UnitText, dict[Address, bool]]] = {
        (index, number): (draft, _members(draft, window.story))
        for index, window in windows.items()
        for number, draft in enumerate(window.plot.units, 1)
    }
    for index, seam in enumerate(seams):
        for join in seam.joins if seam else ():
            if left := drafts.get((index, join.left)):
                drafts[index, join.left] = join.unit, left[1] | drafts.pop((index + 1, join.right))[1]
    ordered = sorted(drafts.values(), key=lambda draft: min((not sure, story.rank(a)) for a, sure in draft[1].items()))
    files = file_names((text.title for text, _ in ordered), _INDEX_FILES)
    units = [
        Unit(f"U{number}", file, text, {a: points[a] for a in sorted(points, key=story.rank)}, story)
        for number, (file, (text, points)) in enumerate(zip(files, ordered, strict=True), 1)
    ]

    def position(item: Loop | Trigger | Information) -> int:
        return story.rank(item.point)

    loops = sorted((loop for window in windows.values() for loop in window.plot.loops), key=position)
    triggers = sorted((trigger for window in windows.values() for trigger in window.plot.triggers), key=position)
    return Plot(
        story,
        units,
        {f"RH-{number:03}": loop for number, loop in enumerate(loops, 1)},
        {f"TR-{number:03}": trigger for number, trigger in enumerate(triggers, 1)},
        sorted((row for window in windows.values() for row in window.plot.information), key=position),
    )
