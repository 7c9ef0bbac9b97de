"""A stretch of text that may be a heading, and the text under one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import Literal

from chaiwen.source.model import AsideKind

Role = Literal["numbered", "titled", "volume", "prologue", "ending", "extra", "notice"]

PAGE = re.compile(r"\s*(?:[(（]?第?\s*\d+\s*/\s*\d+\s*[页頁]?[)）]?|[(（]第\d+[页頁][)）])\s*$")
"""What a site adds to the title on each page of a chapter."""
_PRINTING = re.compile(rf"{PAGE.pattern}|[.…·\t]{{2,}}\s*\d+$|\t\d+$|[\W_]")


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
    more: int = 0
    """How many further numbers the heading takes up: 1 for 第4-5章."""
    mark: str = ""
    """A sign that declares the line a heading, such as Markdown's ##."""
    indented: bool = False
    volume: str = ""
    """The volume that the same line names or, once the book is divided, that the heading is in."""

    @property
    def label(self) -> tuple[int | None, str]:
        """Equal for two printings of one heading, whatever their spacing and page numbers."""
        return self.number, _bare_words(self.title)

    @property
    def next_number(self) -> int:
        return (self.number or 0) + self.more + 1

    @property
    def setting(self) -> tuple[bool, str]:
        return self.indented, self.mark


@dataclass(frozen=True, slots=True)
class Piece:
    """A heading and the text under it."""

    heading: Heading
    end: int
    aside: AsideKind | None = None
    rejoined: bool = False
    """The heading comes again inside it."""

    @property
    def length(self) -> int:
        return self.end - self.heading.end


@lru_cache(maxsize=2**14)
def _bare_words(title: str) -> str:
    return _PRINTING.sub("", title)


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
