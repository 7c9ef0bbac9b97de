"""Number a chapter's paragraphs, dividing those too long to serve as an address."""

import math
import re
from collections.abc import Iterator

from chaiwen.source.model import Paragraph
from chaiwen.source.noise import story_marks
from chaiwen.source.text import BLANKS, CLOSERS, SENTENCE_END
from chaiwen.source.wrapping import whole_paragraphs

LONGEST = 300
_BREAKS = (SENTENCE_END, re.compile(rf"[；;﹔][{CLOSERS}]*"), re.compile(rf"[，,、\s][{CLOSERS}]*"))


def paragraphs_of(body: str) -> tuple[Paragraph, ...]:
    whole = whole_paragraphs(body)
    found: list[Paragraph] = []
    for paragraph, story in zip(whole, story_marks(whole), strict=True):
        for index, piece in enumerate(_pieces(paragraph)):
            found.append(Paragraph(len(found) + 1, piece, story, continues=index > 0))
    return tuple(found)


def _pieces(paragraph: str) -> Iterator[str]:
    start = 0
    while start < len(paragraph):
        end = _next_cut(paragraph, start)
        if piece := paragraph[start:end].strip(BLANKS):
            yield piece
        start = end


def _next_cut(paragraph: str, start: int) -> int:
    """The best kind of break that comes nearest to making pieces of equal length."""
    left = len(paragraph) - start
    if left <= LONGEST:
        return len(paragraph)
    ideal = start + left // math.ceil(left / LONGEST)
    for kind in _BREAKS:
        ends = (match.end() for match in kind.finditer(paragraph, start, start + LONGEST + 1))
        if cuts := [end for end in ends if end <= start + LONGEST]:
            return min(cuts, key=lambda end: abs(end - ideal))
    return ideal
