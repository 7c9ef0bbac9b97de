"""The parts that a book's plot is made of: units, and on a long book the arcs that gather them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from chaiwen.evidence.address import Address, chapter_range
from chaiwen.library.book import Chapter
from chaiwen.stages.forms import Cited, Form, Text, Title
from chaiwen.stages.plot.beats import DOUBTFUL, SURE, Members
from chaiwen.stages.plot.units import UnitText
from chaiwen.stages.story import Story
from chaiwen.stages.windows import span_of


@dataclass(frozen=True, eq=False)
class Unit:
    id: str
    file: str
    text: UnitText
    points: Members
    """In reading order."""
    story: Story
    window: int
    """The index of the window in which it begins."""

    @cached_property
    def core(self) -> list[Address]:
        """What sets its range. A doubtful point far off would distort it, but a chapter that is mostly its counts."""
        mostly = self.story.mostly_among(self.points)
        return [a for a, mark in self.points.items() if mark == SURE or a.chapter in mostly] or list(self.points)

    @cached_property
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
        return sum(mark != DOUBTFUL for mark in self.points.values()) / len(self.points)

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

    @property
    def line(self) -> str:
        return f"{self.text.title}（{self.text.type}，{self.span}）{self.text.summary}"


class ArcText(Form):
    first: int
    title: Title
    summary: Cited
    stage: Text
    pattern: Text
    variation: Text


@dataclass(frozen=True, eq=False)
class Arc:
    text: ArcText
    units: Sequence[Unit]

    @cached_property
    def chapters(self) -> list[Chapter]:
        return self.units[0].story.stretch(address for unit in self.units for address in (unit.core[0], unit.core[-1]))

    @property
    def span(self) -> str:
        return span_of(self.chapters)

    @property
    def line(self) -> str:
        text = self.text
        return f"{text.title}（{self.span}，{text.stage}）{text.summary} 套路：{text.pattern} 新意：{text.variation}"


Part = Unit | Arc


def units_of(*parts: Part) -> list[Unit]:
    return [unit for part in parts for unit in (part.units if isinstance(part, Arc) else [part])]
