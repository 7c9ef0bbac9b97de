"""A stretch of text that may be a heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from statistics import median
from typing import Literal

Role = Literal["numbered", "titled", "volume", "prologue", "ending", "extra"]

_PAGING = re.compile(
    r"[(（]?第?\s*\d+\s*/\s*\d+\s*[页頁]?[)）]?\s*$|[(（]第\d+[页頁][)）]\s*$|[.…·\t]{2,}\s*\d+$|\t\d+$|[\W_]"
)


class Clarity(IntEnum):
    """How much the line, taken alone, looks like a heading."""

    PROSE = 0
    """It reads as a sentence: 第六章的内容他早已背熟。"""
    GLUED = 1
    """It shares its line with other text."""
    FAIR = 2
    """It has a line to itself, but nothing parts number from title."""
    CLEAR = 3


class Rank(IntEnum):
    """Which form is taken for the chapters when a book has several. The lowest wins."""

    CHAPTER = 0
    SECTION = 1
    MARKED = 2
    BARE = 3
    OTHER = 4


@dataclass(frozen=True, slots=True)
class Heading:
    start: int
    end: int
    role: Role
    title: str
    clarity: Clarity = Clarity.CLEAR
    form: str = ""
    """What the headings of one convention share: the unit word, or the punctuation around a bare number."""
    rank: Rank = Rank.OTHER
    number: int | None = None
    mark: str = ""
    """A sign that declares the line a heading, such as Markdown's ##."""
    indented: bool = False
    volume: str = ""
    """The volume that the same line names."""

    @property
    def label(self) -> tuple[int | None, str]:
        """Equal for two printings of one heading, whatever their spacing and page numbers."""
        return self.number, _PAGING.sub("", self.title)


def in_order(headings: Sequence[Heading]) -> list[Heading]:
    """By position. Of two that overlap, the first stays."""
    kept: list[Heading] = []
    for heading in sorted(headings, key=lambda heading: heading.start):
        if not kept or heading.start >= kept[-1].end:
            kept.append(heading)
    return kept


def lengths(headings: Sequence[Heading], end: int) -> list[int]:
    """The length of the text under each heading."""
    return [after.start - before.end for before, after in pairwise(headings)] + [end - headings[-1].end]


def usual_length(headings: Sequence[Heading], end: int) -> float:
    return median(lengths(headings, end))
