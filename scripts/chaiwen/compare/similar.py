"""Passages of a draft that repeat a book, with or without light rewording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from chaiwen.compare.letters import Letters
from chaiwen.compare.seeds import likely_places
from chaiwen.compare.texts import Excerpt

FEWEST_SHARED = 30
"""Letters. Stock phrases, even strung together, stay below it."""
_LEAST_VARIETY = 20
"""Different pairs of letters, which 哈哈哈哈 lacks however long it is."""
_MARGIN = 40
_PENALTY = 1.5
"""What a changed letter costs where a shared one gains 1. So at least six letters in ten are shared."""


@dataclass(frozen=True)
class Similar:
    book: str
    draft: Excerpt
    source: Excerpt
    shared: int
    """How many letters both have, in the same order."""
    similarity: float


@dataclass(frozen=True)
class _Match:
    ours: range
    theirs: range
    shared: int


def _around(stretch: range, letters: Letters) -> range:
    piece = letters.piece_at((stretch.start + stretch.stop) // 2)
    return range(max(piece.start, stretch.start - _MARGIN), min(piece.stop, stretch.stop + _MARGIN))


def _within_chapters(draft: Letters, book: Letters) -> Iterator[tuple[range, range]]:
    """The likely places, cut wherever a chapter of either text ends."""
    for ours, theirs in likely_places(draft.codes, book.codes):
        scale = len(theirs) / len(ours)
        cuts = {0, len(ours), *draft.borders_in(ours), *(round(at / scale) for at in book.borders_in(theirs))}
        for start, end in pairwise(sorted(cuts)):
            if there := theirs[round(start * scale) : round(end * scale)]:
                yield ours[start:end], there


def _spelled(letters: Letters, stretch: range) -> str:
    return letters.codes[stretch.start : stretch.stop].tobytes().decode("utf-32-le")


def _aligned(draft: Letters, ours: range, book: Letters, theirs: range) -> _Match:
    """The part of two stretches that is most alike."""
    best, best_score = _Match(range(0), range(0), 0), 0.0
    score, shared, starts = 0.0, 0, (0, 0)
    for step in Levenshtein.opcodes(_spelled(draft, ours), _spelled(book, theirs), score_hint=2 * _MARGIN):
        size = max(step.src_end - step.src_start, step.dest_end - step.dest_start)
        if step.tag != "equal":
            score -= _PENALTY * size
            continue
        if score <= 0:
            score, shared, starts = 0, 0, (step.src_start, step.dest_start)
        score, shared = score + size, shared + size
        if score > best_score:
            best_score = score
            best = _Match(ours[starts[0] : step.src_end], theirs[starts[1] : step.dest_end], shared)
    return best


def _matches(draft: Letters, book: Letters) -> list[_Match]:
    """In the draft's order. Each letter of the draft is in one at most."""
    taken, found = bytearray(len(draft.codes)), []
    for ours, theirs in _within_chapters(draft, book):
        if taken.count(0, ours.start, ours.stop) < len(ours) // 2 + 1:
            continue
        ours, theirs = _around(ours, draft), _around(theirs, book)
        match = _aligned(draft, ours, book, theirs)
        start, end = match.ours.start, match.ours.stop
        if taken.count(0, start, end) * match.shared < FEWEST_SHARED * max(len(match.ours), 1):
            continue
        if len(set(pairwise(_spelled(draft, match.ours)))) >= _LEAST_VARIETY:
            taken[start:end] = b"\1" * (end - start)
            found.append(match)
    return sorted(found, key=lambda match: match.ours.start)


def _joined(matches: Sequence[_Match], draft: Letters, book: Letters) -> list[_Match]:
    """Matches that follow on in both texts are one passage."""
    joined: list[_Match] = []
    for match in matches:
        last = joined[-1] if joined else None
        if (
            last
            and match.ours.start - last.ours.stop < _MARGIN
            and last.theirs.start < match.theirs.start < last.theirs.stop + _MARGIN
            and match.ours.start in draft.piece_at(last.ours.start)
            and match.theirs.start in book.piece_at(last.theirs.start)
        ):
            ours = range(last.ours.start, max(last.ours.stop, match.ours.stop))
            theirs = range(last.theirs.start, max(last.theirs.stop, match.theirs.stop))
            joined[-1] = _Match(ours, theirs, last.shared + match.shared - max(0, last.ours.stop - match.ours.start))
        else:
            joined.append(match)
    return joined


def similar_passages(draft: Letters, book: Letters, title: str) -> list[Similar]:
    found = []
    for match in _joined(_matches(draft, book), draft, book):
        if (ours := draft.excerpt(match.ours)) and (theirs := book.excerpt(match.theirs)):
            likeness = match.shared / max(len(match.ours), len(match.theirs))
            found.append(Similar(title, ours, theirs, match.shared, round(likeness, 2)))
    return found
