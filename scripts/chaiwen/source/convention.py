"""Find how this book marks its chapters."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Clarity, Heading, Rank, in_order, lengths, usual_length
from chaiwen.source.sequence import backbone, fillers, opening_of, steps_of_one, strays, stretches

_SPOKEN = re.compile("[，！？…”」]")
_USUAL_CHAPTER = 3_000
_LONGEST_USUAL = 20_000
"""Divisions that are usually longer than this are volumes, if the book has finer ones."""


@dataclass(frozen=True, slots=True)
class Convention:
    rank: Rank
    run: list[Heading]
    usual: float
    """The median length of a chapter."""
    members: list[Heading]
    """Every candidate of this form, in the run or not."""


def chapter_headings(text: str, candidates: Sequence[Heading]) -> list[Heading]:
    """Empty if no convention is convincing."""
    convention = _best(list(_conventions(candidates, len(text))))
    if convention is None:
        return []
    run, usual = convention.run, convention.usual
    if convention.rank == Rank.MARKED:
        return run
    numbered = [heading for heading in candidates if heading.role == "numbered"]
    form = run[0].form
    run = in_order(
        [*run, *(h for stretch in stretches(run, numbered, len(text)) for h in fillers(stretch, usual, form))]
    )
    openings = {opening_of(text, heading) for heading in run}
    own = [heading for heading in convention.members if heading.clarity >= Clarity.FAIR]
    run = in_order([*run, *(h for part in stretches(run, own, len(text)) for h in strays(text, part, usual, openings))])
    return in_order([*run, *_changed_conventions(run, numbered, usual, len(text))])


def _conventions(candidates: Sequence[Heading], end: int) -> Iterator[Convention]:
    forms: dict[str, list[Heading]] = defaultdict(list)
    marks: dict[str, list[Heading]] = defaultdict(list)
    for heading, following in pairwise([*candidates, candidates[-1]] if candidates else []):
        if heading.number is not None and heading.clarity >= Clarity.GLUED:
            forms[heading.form].append(heading)
        if heading.mark and heading.role in ("numbered", "titled") and not _heads_others(heading, following):
            marks[heading.mark].append(heading)
    for members in forms.values():
        alone = [heading for heading in members if heading.clarity >= Clarity.FAIR]
        run = backbone(members)
        plain = [heading for heading in alone if heading.clarity == Clarity.CLEAR or not _SPOKEN.search(heading.title)]
        if 0 < len(plain) < len(members) and steps_of_one(surer := backbone(plain)) >= steps_of_one(run) * 0.6:
            run = surer  # The doubtful ones must then earn their place as fillers.
        usual = usual_length(run if len(run) >= 3 else in_order(alone or run), end)
        if _convincing(run, len(members), usual, end):
            yield Convention(run[0].rank, run, usual, members)
    for members in marks.values():
        if run := _marked_chapters(in_order(members), end):
            yield Convention(Rank.MARKED, run, usual_length(run, end), members)


def _heads_others(heading: Heading, following: Heading) -> bool:
    """A Markdown heading with a deeper title straight under it names the book or a volume."""
    deeper = following.mark.startswith(heading.mark + "#")
    return deeper and bool(following.title) and following.start - heading.end < 100


def _convincing(run: Sequence[Heading], candidates: int, usual: float, end: int) -> bool:
    if run[0].rank < Rank.BARE and any(heading.clarity >= Clarity.FAIR for heading in run):
        return len(run) > 1 or run[0].clarity == Clarity.CLEAR or run[0].start < 500
    if run[0].role == "volume" and len(run) == 2:
        return usual >= 200 and run[0].start < usual
    in_step = steps_of_one(run) >= max(2, 0.7 * (len(run) - 1))
    spread = max(run[0].start, *lengths(run, end)) <= max(8 * usual, end * 0.4) or (len(run) >= 6 and usual >= 1_000)
    # Lists in the story count too, but in short runs, close together, and all over again.
    prevails = len({heading.number for heading in run}) >= 10 or len(run) > candidates / 2
    return in_step and spread and prevails and usual >= (100 if steps_of_one(run) == len(run) - 1 else 400)


def _marked_chapters(members: Sequence[Heading], end: int) -> list[Heading]:
    """Without the book's name and its blurb, which carry the same mark."""
    run = [heading for heading in members if not words.FRONT_MATTER.fullmatch(heading.title)]
    if len(run) > 1 and run[0].number is None:
        following = members[members.index(run[0]) + 1]
        if following.start - run[0].end < min(300, usual_length(run, end) / 5):
            return run[1:]
    return run


def _best(conventions: Sequence[Convention]) -> Convention | None:
    """The best-ranked form, unless it is a few stray lines beside another's long run, or marks volumes."""

    def outdone(convention: Convention) -> bool:
        run = convention.run
        return any(
            (len(other.run) >= 2 * len(run) and other.usual >= 500 and convention.usual > _LONGEST_USUAL)
            or (len(other.run) > len(run) and other.run[min(2, len(other.run) - 1)].start < run[0].start)
            or (len(run) == 1 and len(other.run) >= 2 and (convention.rank == Rank.MARKED or run[0].number != 1))
            for other in conventions
        )

    def preference(convention: Convention) -> tuple[Rank, float]:
        if convention.rank == Rank.MARKED:
            return convention.rank, abs(math.log(max(convention.usual, 1) / _USUAL_CHAPTER))
        restarts = sum((after.number or 0) < (before.number or 0) for before, after in pairwise(convention.run))
        return convention.rank, -len(convention.run) / (1 + restarts)

    best = min((convention for convention in conventions if not outdone(convention)), key=preference, default=None)
    if best and best.run[0].role == "volume":
        return replace(best, run=[replace(heading, role="numbered") for heading in best.run], members=[])
    return best


def _changed_conventions(
    run: Sequence[Heading], numbered: Sequence[Heading], usual: float, end: int
) -> Iterator[Heading]:
    """Runs in another form that fill a stretch far too long for one chapter."""
    for stretch in stretches(run, numbered, end):
        if stretch.length > 2.5 * usual:
            inside = [replace(h, start=h.start - stretch.start, end=h.end - stretch.start) for h in stretch.inside]
            other = _best(list(_conventions(inside, stretch.length)))
            own_text = other and (other.run[0].start >= usual / 4 or not stretch.before)
            if other and own_text and len(other.run) >= 2 and usual / 2 <= other.usual <= usual * 2:
                yield from (replace(h, start=h.start + stretch.start, end=h.end + stretch.start) for h in other.run)
