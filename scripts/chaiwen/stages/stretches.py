"""The runs of chapters in which the cast and the setting of a long book are read."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from chaiwen.library.book import Book, Chapter
from chaiwen.stages.story import Story, readable
from chaiwen.stages.windows import cut_windows

STRETCH = 144_000
"""About a hundred chapters: the names in them fit one packet."""
PIECE = 54_000
"""About forty chapters: all their plot points fit one packet."""
PIECE_POINTS = 52_000
"""The room for those points, in characters."""
_RUN = re.compile(r"(\d{1,6})章?(?:\s*[-–—~～到至]+\s*第?(\d{1,6}))?")


def stretches(book: Book) -> list[list[Chapter]]:
    return cut_windows(readable(book), STRETCH)


def pieces(stretch: Sequence[Chapter]) -> list[list[Chapter]]:
    return cut_windows(stretch, PIECE)


def is_long(book: Book) -> bool:
    """Whether no single packet can hold all its plot points."""
    return len(pieces(readable(book))) > 1


def parts_of(story: Story, cuts: Iterable[Sequence[Chapter]]) -> list[Story]:
    """A story for each run of chapters. It is empty if none of them has a summary."""
    summaries = dict(story.entries)
    return [Story(tuple((c, summaries[c]) for c in cut if c in summaries)) for cut in cuts]


def runs_text(numbers: Iterable[int]) -> str:
    """`3-5、9` for 3, 4, 5 and 9."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return "、".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def in_runs(number: int, text: str) -> bool:
    """Whether a text such as `第3-5章、第9章` takes in that chapter."""
    ends = (sorted((int(first), int(last or first))) for first, last in _RUN.findall(text))
    return any(first <= number <= last for first, last in ends)
