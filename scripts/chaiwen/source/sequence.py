"""Which candidates of one form are the book's headings, going by their numbers and their spacing."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chaiwen.source.heading import Clarity, Heading, Rank, lengths

_NEXT, _GAP, _RESTART, _JUMP = 3.0, 0.5, -5.0, -7.0
"""What each kind of step from one number to another adds to a run's score."""
_LOOK_BACK = 6
_ROOMY = 300
"""Characters under a heading from which a step counts in full."""


def backbone(candidates: Sequence[Heading]) -> list[Heading]:
    """The best-scoring run of rising numbers, by dynamic programming in linear time."""
    indented = sum(heading.indented for heading in candidates) > len(candidates) / 2
    scores: list[float] = []
    previous: list[int | None] = []
    best_by_number: dict[int, int] = {}
    best = 0
    for index, heading in enumerate(candidates):
        number = heading.number or 0
        options = {*range(max(0, index - _LOOK_BACK), index), best_by_number.get(number - 1, best), best} - {index}
        score, origin = (1.0 if number <= 1 else 0.0), None
        for option in sorted(options):
            if (total := scores[option] + _step(candidates[option], heading)) > score:
                score, origin = total, option
        looks = (
            (heading.clarity - Clarity.CLEAR) * 0.4 - 0.3 * (heading.indented != indented) + 0.3 * bool(heading.mark)
        )
        scores.append(score + looks - 0.1 * ("，" in heading.title))
        previous.append(origin)
        if scores[index] >= scores[best_by_number.get(number, index)]:
            best_by_number[number] = index
        if scores[index] > scores[best]:
            best = index
    run = [best]
    while (origin := previous[run[-1]]) is not None:
        run.append(origin)
    return [candidates[index] for index in reversed(run)]


def _step(before: Heading, after: Heading) -> float:
    rise = (after.number or 0) - before.next_number + 1
    room = min(1.0, (after.start - before.end) / _ROOMY)
    if rise == 1:
        return _NEXT * (max(room, 0.5) if after.rank < Rank.BARE else room)
    if 1 < rise <= 20:
        return _GAP * room
    return _RESTART if (after.number or 0) <= 1 and rise < 0 else _JUMP


def steps_of_one(run: Sequence[Heading]) -> int:
    return sum(after.number == before.next_number for before, after in pairwise(run))


@dataclass(frozen=True, slots=True)
class Stretch:
    """The text between two neighbouring headings, or between a heading and an end of the book."""

    before: Heading | None
    after: Heading | None
    start: int
    end: int
    inside: Sequence[Heading]

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def missing(self) -> range:
        """The numbers that the neighbours leave out."""
        if not self.after or self.after.number is None:
            return range(0)
        return range(self.before.next_number if self.before else 1, self.after.number)


def stretches(run: Sequence[Heading], others: Sequence[Heading], end: int) -> Iterator[Stretch]:
    """Those stretches that have any of `others` in them."""
    if not others:
        return
    starts = [heading.start for heading in others]
    for before, after in pairwise([None, *run, None]):
        low, high = before.end if before else 0, after.start if after else end
        if inside := others[bisect_left(starts, low) : bisect_right(starts, high - 1)]:
            yield Stretch(before, after, low, high, inside)


def strays(text: str, stretch: Stretch, usual: float, openings: set[str]) -> list[Heading]:
    """Headings of the book's own form whose numbers are out of step: slips, halves, repeats, misplaced chapters.

    The others are the story's own, as when a character reads out a contract.
    """
    inside, before = stretch.inside, stretch.before
    neighbours = [heading for heading in (before, stretch.after) if heading]
    crowded = stretch.length < usual * (1.5 if before else 0.25)
    kept = []
    for heading, length in zip(inside, lengths(inside, stretch.end), strict=True):
        alike = heading.indented == neighbours[0].indented
        certain = heading.clarity == Clarity.CLEAR and heading.rank < Rank.BARE
        same_number = any(heading.number == neighbour.number for neighbour in neighbours)
        fills_gap = before is not None and len(inside) <= len(stretch.missing)
        if (
            (heading.mark and heading.mark == neighbours[0].mark)
            or opening_of(text, heading) in openings
            or any(heading.label == neighbour.label for neighbour in neighbours if neighbour.title)
            or (certain and (same_number or fills_gap))
            or (
                (certain or alike)
                and length >= usual / 4
                and (not crowded or fills_gap)
                and _apart(heading, stretch, usual)
            )
        ):
            kept.append(heading)
    return kept


def _apart(heading: Heading, stretch: Stretch, usual: float) -> bool:
    """A bare number needs about a chapter's worth of text to itself."""
    return heading.rank < Rank.BARE or stretch.length >= usual * (len(stretch.inside) + 0.5)


def opening_of(text: str, heading: Heading) -> str:
    """The first words under a heading, by which a second copy of the chapter is known."""
    return f"{heading.number} {''.join(text[heading.end : heading.end + 120].split())[:40]}"


def fillers(stretch: Stretch, usual: float, form: str) -> list[Heading]:
    """Headings in another form, mistyped or glued to the text, whose numbers are the very ones that are lacking."""
    before = stretch.before
    first = before.next_number if before else 1
    closed = bool(stretch.missing)
    if not closed and (not before or (stretch.after and stretch.after.number == first)):
        return []
    roomy = stretch.length >= usual * (1.4 if before else 0.4)
    counted = {heading.form for heading in stretch.inside if before and heading.number == first - 1} - {form}
    by_number: dict[int, list[Heading]] = {}
    for heading in stretch.inside:
        trusted = heading.form == form and heading.clarity >= Clarity.GLUED
        plausible = heading.clarity >= Clarity.GLUED or (closed and heading.rank < Rank.BARE and bool(before))
        if heading.form not in counted and ((trusted and closed) or (roomy and plausible)):
            by_number.setdefault(heading.number or 0, []).append(heading)
    kept: list[Heading] = []
    position = stretch.start + usual / 5 if before else 0
    for number in sorted(by_number):
        lacking = number in stretch.missing if closed else number == first + len(kept)
        options = [h for h in by_number[number] if position <= h.start and h.end + usual / 5 <= stretch.end]
        if lacking and options:
            kept.append(max(options, key=lambda heading: (heading.form == form, heading.clarity)))
            position = kept[-1].end + usual / 5
    return kept
