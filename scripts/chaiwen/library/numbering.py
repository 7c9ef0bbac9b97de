"""Give each chapter the number that its files carry, and keep that number from one download to the next."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import count, pairwise

from chaiwen.library.book import Chapter
from chaiwen.source.model import Row, Section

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


def numbered(sections: Sequence[Section], earlier: Sequence[Chapter], given: Mapping[int, int]) -> tuple[Chapter, ...]:
    """`given` holds, by position, numbers that another tool's files already use. Ours yield where they disagree."""
    ours = _numbered(sections, earlier, {})
    agreed = all(ours[position].number == number for position, number in given.items())
    return ours if agreed else _numbered(sections, earlier, given)


def _numbered(sections: Sequence[Section], earlier: Sequence[Chapter], given: Mapping[int, int]) -> tuple[Chapter, ...]:
    numbers = _recognised(sections, earlier)
    taken = {chapter.number for chapter in earlier}

    def offer(position: int, number: int | None) -> None:
        if position not in numbers and number is not None and number not in taken:
            numbers[position] = number
            taken.add(number)

    if given:
        for position, number in given.items():
            offer(position, number)
        for position in range(min(given) + 1, len(sections)):
            offer(position, numbers[position - 1] + 1 if position - 1 in numbers else None)
        for position in reversed(range(min(given))):
            offer(position, numbers.get(position + 1, 0) - 1 if numbers.get(position + 1) else None)
    elif _follows_author(sections, earlier):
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
