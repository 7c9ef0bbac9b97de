"""Set aside headings that are only listed: a contents page, or numbered items in the story."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from chaiwen.source.heading import Clarity, Heading, Rank
from chaiwen.source.text import BLANKS
from chaiwen.source.vocabulary import NOTICE

_NEAR = 30
"""At most this many characters, such as a page number or a date, stand between two entries of a list."""


def adjacent(text: str, before: Heading, after: Heading, within: int = 0) -> bool:
    """Whether nothing stands between them but blanks, rules and `within` other characters."""
    return after.start - before.end < 200 and (len(text[before.end : after.start].strip(BLANKS + "-=_*—─")) <= within)


def without_lists(text: str, candidates: Sequence[Heading]) -> tuple[list[Heading], list[Heading]]:
    """The candidates that are in no list, and each contents page as one long heading."""
    candidates = _undoubled(text, candidates)
    printed = Counter(heading.label for heading in candidates)
    listed: set[Heading] = set()
    pages: list[Heading] = []
    lines = [heading for heading in candidates if heading.clarity >= Clarity.FAIR]
    opening = True
    position = 0
    for run in _runs(text, lines):
        position += len(run)
        numbered = [heading for heading in run if heading.role == "numbered"]
        if len(numbered) >= 2:
            entries = _entries(run, lines[position : position + 20], printed)
            elsewhere = sum(printed[heading.label] > 1 for heading in entries)
            if len(entries) >= 2 and (
                elsewhere > len(entries) / 2 + (len(entries) == 2 and not opening)
                or (opening and len(entries) >= 3 and position < len(lines))
            ):
                listed.update(entries)
                pages.append(replace(entries[0], end=entries[-1].end))
            else:
                listed.update(_items(text, numbered))
        opening = opening and not any(heading not in listed and heading.rank < Rank.OTHER for heading in numbered)
    return [heading for heading in candidates if heading not in listed], pages


def _undoubled(text: str, candidates: Sequence[Heading]) -> list[Heading]:
    """A heading that is printed again straight away is one heading of two lines."""
    kept: list[Heading] = []
    for heading in candidates:
        last = kept[-1] if kept else None
        if last and heading.start >= last.end and adjacent(text, last, heading) and _same(last, heading):
            main = heading if heading.rank < last.rank else last
            kept[-1] = replace(main, start=last.start, end=heading.end, title=main.title or heading.title or last.title)
        else:
            kept.append(heading)
    return kept


def _same(first: Heading, second: Heading) -> bool:
    if first.role != second.role or min(first.clarity, second.clarity) < Clarity.FAIR:
        return False
    one, other = first.label[1], second.label[1]
    if first.form == second.form and first.number == second.number:
        return one == other or not one or not other
    return bool(one) and one == other and first.form != second.form


def _runs(text: str, headings: Sequence[Heading]) -> Iterator[list[Heading]]:
    run: list[Heading] = []
    for heading in headings:
        if run and not adjacent(text, run[-1], heading, _NEAR):
            yield run
            run = []
        run.append(heading)
    if run:
        yield run


def _entries(run: list[Heading], later: Sequence[Heading], printed: Counter[tuple[int | None, str]]) -> list[Heading]:
    """The run without its end, if that is the real heading of the text that follows."""
    last = run[-1]
    if last.number is None:
        real = printed[last.label] == 1 or any(heading.label == last.label for heading in run[:-1])
    else:
        before = [heading.number or 0 for heading in run[:-1] if heading.form == last.form]
        after = next((heading.number for heading in later if heading.form == last.form), None)
        real = after == last.next_number or not before or before[-1] >= last.number
    if not real:
        return run
    return run[:-2] if run[-2].role == "volume" else run[:-1]


def _items(text: str, numbered: Sequence[Heading]) -> Iterator[Heading]:
    """Bare numbers that count on from one line to the next. A notice of one sentence is no item."""
    for before, after in pairwise(numbered):
        if NOTICE.fullmatch(before.title) and not adjacent(text, before, after):
            continue
        alike = (before.form, before.indented) == (after.form, after.indented)
        if alike and before.rank >= Rank.BARE and not before.mark and after.number == before.next_number:
            yield from (before, after)
