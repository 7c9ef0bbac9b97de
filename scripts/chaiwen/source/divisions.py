"""Place volumes, prologues, endings and extras around the chapter headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chaiwen.source import vocabulary as words
from chaiwen.source.contents import adjacent
from chaiwen.source.heading import Clarity, Heading, Rank, in_order, lengths
from chaiwen.source.sequence import Stretch, stretches

LONGEST_EPIGRAPH = 500
"""Characters under a volume's heading that are still part of that heading."""

_TITLE_LINE = re.compile(r"\s*\n\s*([^\s。，！？…“”「」：:][^\n。，！？…“”「」：:]{0,24})(?=\n)")


def all_headings(text: str, chapters: Sequence[Heading], candidates: Sequence[Heading]) -> list[Heading]:
    mark, _ = Counter(heading.mark for heading in chapters).most_common(1)[0]
    form = chapters[0].form
    lines = [heading for heading in candidates if heading.clarity >= Clarity.FAIR]
    added = [h for stretch in stretches(chapters, lines, len(text)) for h in _divisions(text, stretch, mark, form)]
    return in_order([*_with_titles(text, chapters), *added])


def _divisions(text: str, stretch: Stretch, mark: str, form: str) -> Iterator[Heading]:
    before, after = stretch.before, stretch.after
    inside = [found for heading in in_order(stretch.inside) if (found := _recast(text, heading, stretch, mark, form))]
    if not inside:
        return
    restarts = bool(before and after and after.number is not None and after.number <= min(1, before.number or 0))
    border = not before or not after or restarts or any(heading.role == "volume" for heading in inside)
    followers = [*inside[1:], after]
    for heading, following, length in zip(inside, followers, lengths(inside, stretch.end), strict=True):
        declared = bool(mark) and heading.mark == mark
        match heading.role:
            case "volume":
                heads_chapters = following is not None and (
                    adjacent(text, heading, following)
                    or (heading.clarity == Clarity.CLEAR and length <= LONGEST_EPIGRAPH)
                )
                wanted = heads_chapters or (heading.clarity == Clarity.CLEAR and (heading.form == "卷" or declared))
            case "prologue":
                wanted = declared or (border and after is not None)
            case "ending":
                wanted = before is not None and (declared or border)
            case "extra":
                wanted = before is not None and (declared or border or heading.title.startswith(("番", "外", "特")))
            case _:
                wanted = before is not None
        if wanted:
            yield heading


def _recast(text: str, heading: Heading, stretch: Stretch, mark: str, form: str) -> Heading | None:
    """What a candidate that is no chapter heading can still be."""
    if heading.role == "notice" or (heading.form != "name" and words.FRONT_MATTER.fullmatch(heading.title)):
        return None
    if heading.role not in ("numbered", "titled") or heading.form == "name":
        return heading
    after = stretch.after
    higher_mark = heading.mark.startswith("#") and len(heading.mark) < len(mark) and mark.startswith("#")
    if higher_mark and heading.start < 200 and heading is stretch.inside[0] and not stretch.before:
        return None  # The book's name.
    higher_unit = after and heading.form != form and heading.rank == Rank.CHAPTER and adjacent(text, heading, after)
    if higher_mark or higher_unit:
        return replace(heading, role="volume", title=" ".join(text[heading.start : heading.end].strip("# ").split()))
    if mark and heading.mark == mark:
        return replace(heading, role="titled")
    return None


def _with_titles(text: str, chapters: Sequence[Heading]) -> Sequence[Heading]:
    """Where the book's habit is to put the title on the line under the number."""
    below = [None if heading.title else _TITLE_LINE.match(text, heading.end, heading.end + 60) for heading in chapters]
    titles = {match[1] for match in below if match and any(map(str.isalpha, match[1]))}
    if len(titles) < max(2, 0.7 * len(chapters)):
        return chapters
    return [
        replace(heading, end=match.end(), title=match[1].strip()) if match and match[1] in titles else heading
        for heading, match in zip(chapters, below, strict=True)
    ]
