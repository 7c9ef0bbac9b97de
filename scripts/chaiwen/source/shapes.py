"""Find titles that have no chapter number by their shape and their spacing, and describe them as a pattern."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Heading, in_order, lengths
from chaiwen.source.noise import is_noise
from chaiwen.source.numerals import NUMERAL, value_of
from chaiwen.source.pattern import matcher
from chaiwen.source.quotations import is_introduced
from chaiwen.source.text import BLANKS

_SHORT_LINE = re.compile(r"^[^\S\n]*+.{1,45}$", re.MULTILINE)
_OUTDENTED = r"^\S[^。]{0,29}(?<![。：”」])$"
_COMMON = (
    r"^[^。，“「]{1,20}[（(][0-9一二三四五六七八九十百上中下完终]+[）)][^。，”」]{0,15}$",
    r"^[^。，：“「]{1,20}[^。，：“「0-9][0-9]{1,3}$",
    r"^[0-9]+[-.][0-9]+[^。]{0,30}$",
    r"^[①-⑳][^。]{0,30}$",
    r"^[IVXLC]+\b[^。]{0,30}$",
    r"^[^。，：；！？…—“”「」,:!?]{1,20}(?<![.~～])$",
)
_FRAME = re.compile(r"([^\w\s“「『‘\"'…—.。，、；：！？”」]{1,4}).*?([^\w\s。！？…”」』’\"']{0,4})")
_COUNTER = re.compile(rf"(.+?)[\s（(]*({NUMERAL})(?:[）)].*)?")
_SHORTEST, _LONGEST = 500, 20_000
"""What the usual chapter may measure."""
_NO_BODY = 100
_LONGEST_FRONT = 1_000
_EVEN = 2.5
"""Chapters within this factor of the usual length are evenly spaced."""


@dataclass(frozen=True, slots=True)
class Shape:
    pattern: str
    titles: Sequence[Heading]
    fit: float
    """Rises with each title that heads a chapter of the usual length, and falls with each that does not."""
    convincing: bool


def short_lines(text: str) -> Iterator[Heading]:
    """Those that are neither blank nor a sentence."""
    for match in _SHORT_LINE.finditer(text):
        if (title := match[0].strip(BLANKS)) and "。" not in title:
            yield Heading(match.start(), match.end(), "titled", title)


def best_shape(text: str, candidates: Sequence[Heading]) -> Shape | None:
    """None if no shape of line divides the text into anything like chapters."""
    lines = list(short_lines(text))
    named = {heading.start: heading for heading in candidates if heading.role not in ("numbered", "titled")}
    shapes = (_measured(text, pattern, lines, named) for pattern in _patterns(text, lines))
    return max(filter(None, shapes), key=lambda shape: (shape.convincing, shape.fit), default=None)


def _patterns(text: str, lines: Sequence[Heading]) -> Iterator[str]:
    """The narrowest first, since the first of two that fit equally well is taken."""
    frames = Counter(match.groups() for line in lines if (match := _FRAME.fullmatch(line.title)))
    for (opening, closing), _ in frames.most_common(5):
        yield f"^{re.escape(opening)}[^。]{{1,30}}{re.escape(closing)}$"
    yield from _COMMON
    indents = [line[0].isspace() for line in text[:50_000].split("\n") if "。" in line]
    if sum(indents) > len(indents) * 0.9:
        yield _OUTDENTED


def _measured(text: str, pattern: str, lines: Sequence[Heading], named: dict[int, Heading]) -> Shape | None:
    matches = matcher(pattern)
    found = [line for line in lines if matches(text[line.start : line.end])]
    sizes = _sizes(text, found, named)
    titles = [line for line, size in sizes.items() if size >= _NO_BODY]
    if len(titles) < 2 or not _SHORTEST <= (usual := median(sizes[line] for line in titles)) <= _LONGEST:
        return None
    if sizes[titles[0]] < usual / 4 and titles[0].start < _LONGEST_FRONT:
        del titles[0]  # The book's name, over its blurb.
    deviations = [abs(math.log(max(size, 1) / usual)) for line, size in sizes.items() if line.start >= titles[0].start]
    uneven = sum(deviation > math.log(_EVEN) for deviation in deviations)
    opening = min([titles[0].start, *(h.start for h in named.values() if h.role == "prologue")])
    front = opening - sum(line.end - line.start + 1 for line in found if line.start < opening)
    evenly_spaced = len(titles) >= 5 and uneven <= len(titles) / 20
    wanted = {line.title for line in titles}
    wanted |= {line.title for line in found if line.start in named and named[line.start].role != "volume"}
    return Shape(
        pattern=_except(pattern, list(dict.fromkeys(line.title for line in found if line.title not in wanted))),
        titles=titles,
        fit=sum(max(-1, 1 - 1.5 * deviation) for deviation in deviations),
        convincing=(evenly_spaced or _count_up(titles)) and front <= _LONGEST_FRONT,
    )


def _sizes(text: str, found: Sequence[Heading], named: dict[int, Heading]) -> dict[Heading, int]:
    """The length of the text under each line that is no refrain, rule, banner or quotation."""
    printed = Counter(line.title for line in found)
    plausible = [
        line
        for line in found
        if printed[line.title] <= 2
        and any(map(str.isalnum, line.title))
        and not (is_noise(line.title) or is_introduced(text, line) or words.FRONT_MATTER.fullmatch(line.title))
    ]
    borders = in_order([*named.values(), *plausible])
    sizes = lengths(borders, len(text)) if borders else []
    return {line: size for line, size in zip(borders, sizes, strict=True) if line.start not in named}


def _count_up(titles: Sequence[Heading]) -> bool:
    """Whether they run 豪门（一）, 豪门（二）, 末世（一）, which holds however long the chapters are."""
    counters = [
        (match[1], value_of(match[2]) or 0) if (match := _COUNTER.fullmatch(line.title)) else ("", -1)
        for line in titles
    ]
    steps = sum(after == (name, number + 1) for (name, number), after in pairwise(counters))
    starts = sum(number == 1 for _, number in counters)
    return steps >= max(2, len(titles) / 3) and steps + starts >= len(titles) * 0.8


def _except(pattern: str, lines: Sequence[str]) -> str:
    unwanted = "|".join(re.escape(line).replace("'", ".") for line in lines)
    return f"^(?![ 　]*(?:{unwanted}) *$){pattern.removeprefix('^')}" if lines else pattern
