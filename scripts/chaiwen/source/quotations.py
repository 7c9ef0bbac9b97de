"""Tell a heading that the story quotes from the real one that follows it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from chaiwen.source.heading import Heading, Piece
from chaiwen.source.text import BLANKS, squeeze

_CLEARLY_MORE_EVEN = 0.3


def is_introduced(text: str, heading: Heading) -> bool:
    """Whether the story leads up to the line, as in 纸上写着："""
    return text[max(0, heading.start - 20) : heading.start].rstrip(BLANKS).endswith(("：", ":"))


def without_quotations(text: str, pieces: Sequence[Piece]) -> list[Piece]:
    """Of two like headings in a row, the first is quoted in the chapter before, or else tops a first page."""
    wordings = [squeeze(text[piece.heading.start : piece.heading.end]).lstrip("#") for piece in pieces]
    doubled = [one == other for one, other in pairwise(wordings)] + [False]
    paged = sum(doubled) > max(1, len(pieces) / 4)
    habit, _ = Counter(piece.heading.setting for piece in pieces).most_common(1)[0]
    usual = max(median(piece.length for piece in pieces), 1)

    def unevenness(*sizes: int) -> float:
        return sum(abs(math.log(max(size, 1) / usual)) for size in sizes)

    def is_quoted(before: Piece, first: Piece, second: Piece) -> bool:
        if before.aside or first.aside or second.aside or before.heading.label == first.heading.label:
            return False
        if first.heading.setting != second.heading.setting:
            return first.heading.indented if paged else second.heading.setting == habit
        if is_introduced(text, first.heading):
            return True
        as_pages = unevenness(before.length, first.length + second.length)
        return not paged and unevenness(before.length + first.length, second.length) < as_pages - _CLEARLY_MORE_EVEN

    kept = [pieces[0]]
    for index, piece in enumerate(pieces[1:], 1):
        if doubled[index] and kept[-1].heading.role != "volume" and is_quoted(kept[-1], piece, pieces[index + 1]):
            kept[-1] = replace(kept[-1], end=piece.end)
        else:
            kept.append(piece)
    return kept
