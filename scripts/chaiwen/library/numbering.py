"""Give each chapter the number that its files carry, and keep that number from one download to the next."""

import csv
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from itertools import count, pairwise
from pathlib import Path

from chaiwen.library.book import Chapter
from chaiwen.source.model import Row, Section
from chaiwen.source.text import squeeze

_IDENTITIES: tuple[Callable[[Row], Hashable], ...] = (
    lambda row: (row.digest, row.author_number, row.title),
    lambda row: row.digest if row.chars else None,
    lambda row: (row.volume, row.author_number, row.title),
    lambda row: (row.author_number, row.title) if row.title else None,
    lambda row: (row.volume, row.author_number) if row.author_number is not None else None,
    lambda row: row.title or None,
    lambda row: row.author_number,
)
"""Ways to know a chapter again, the surest first. None means that this way says nothing about the row."""


def numbered(sections: Sequence[Section], earlier: Sequence[Chapter], given: Sequence[int] = ()) -> tuple[Chapter, ...]:
    """`given` holds the numbers that another tool gave the first sections."""
    numbers = _recognised(sections, earlier)
    taken = {chapter.number for chapter in earlier}

    def offer(position: int, number: int | None) -> None:
        if position not in numbers and number is not None and number not in taken:
            numbers[position] = number
            taken.add(number)

    for position, number in enumerate(given):
        offer(position, number)
    if not given and _follows_author(sections, earlier):
        for position, section in enumerate(sections):
            offer(position, section.author_number)
    if sections[0].kind == "prologue":
        offer(0, 0)
    free = count(max(taken, default=0) + 1)
    for position in range(len(sections)):
        if position not in numbers:
            offer(position, next(free))
    return tuple(
        Chapter(s.author_number, s.kind, s.title, s.volume, s.start_line, s.chars, s.digest, numbers[position])
        for position, s in enumerate(sections)
    )


def numbers_in_index(root: Path, sections: Sequence[Section]) -> list[int]:
    """The numbers in another tool's chapter index, if its rows are the first of these sections."""
    try:
        with (root / "chapter_index.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [(int(row["chapter"]), squeeze(row["title"])) for row in csv.DictReader(file)]
    except (OSError, ValueError, KeyError, TypeError, AttributeError, csv.Error):
        return []
    titles = (squeeze(section.title) for section in sections)
    alike = all(ours in theirs or theirs in ours for (_, theirs), ours in zip(rows, titles, strict=False))
    return [number for number, _ in rows] if alike and len(rows) <= len(sections) else []


def _recognised(sections: Sequence[Section], earlier: Sequence[Chapter]) -> dict[int, int]:
    """The numbers of those sections that the library already has, by position."""
    numbers: dict[int, int] = {}
    for identity in _IDENTITIES:
        claimed = set(numbers.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for chapter in earlier:
            if chapter.number not in claimed and (key := identity(chapter)) is not None:
                waiting[key].append(chapter.number)
        for position, section in enumerate(sections):
            if position not in numbers and (matches := waiting.get(identity(section))):
                numbers[position] = matches.popleft()
    return numbers


def _follows_author(sections: Sequence[Section], earlier: Sequence[Chapter]) -> bool:
    """The first download decides: the author's numbers serve if they rise and most chapters have one."""
    if earlier:
        own = [chapter.number == chapter.author_number for chapter in earlier if chapter.author_number is not None]
        return sum(own) > len(own) / 2
    given = [section.author_number for section in sections if section.author_number is not None]
    rising = all(before < after for before, after in pairwise(given))
    return rising and len(given) > sum(section.kind == "chapter" for section in sections) / 2
