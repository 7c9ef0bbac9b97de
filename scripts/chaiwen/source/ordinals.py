"""Candidates of the form 第N章, which are looked for even in the middle of a line."""

import re
from collections.abc import Iterator

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Clarity, Heading
from chaiwen.source.numerals import value_of
from chaiwen.source.text import BLANKS, CLOSERS, STOPS, squeeze
from chaiwen.source.wording import (
    LEAD,
    LONGEST_LINE,
    ORDINAL,
    RANKS,
    judge,
    mark_of,
    number_of,
    tidy_title,
)

_KNOWN_PREFIX = re.compile(
    rf"{LEAD}(?:(?:正文卷?|(?i:vip)(?:卷|章[节節])?|\d++)[\W_]*+)?"
    rf"(?P<volume>(?:{words.VOLUME})[^。，]{{0,24}}?)?[\W_]*"
)
_MOST_IN_ONE = 6
"""Chapters that are published under one heading."""
_NAVIGATION = re.compile("[上下]一[章页頁节節回]|最新|更新|[预預]告")


def ordinals_in(text: str) -> Iterator[Heading]:
    expected: dict[str, int] = {}
    for match in ORDINAL.finditer(text):
        before = text[max(0, match.start() - LONGEST_LINE) : match.start()].rpartition("\n")[2]
        rest = text[match.end() : match.end() + LONGEST_LINE].partition("\n")[0]
        if len(ORDINAL.findall(before + rest)) > 1:
            continue  # A contents list on one line.
        prefix = _KNOWN_PREFIX.fullmatch(before) if not set(before) & set('“「『"。…') else None
        start = match.start() - len(before)
        clarity, length = judge(rest)
        if not prefix:
            bare = before.strip(BLANKS)
            if (bare[-1:] in STOPS + CLOSERS and not bare.startswith("《")) or (
                len(bare) > 30 and before[-1] in BLANKS
            ):
                start = match.start()
            elif before[-1].isalnum() or set(bare) & set("。，“「") or _NAVIGATION.search(bare) or len(bare) > 30:
                continue
            clarity = Clarity.GLUED if clarity in (Clarity.GLUED, Clarity.CLEAR) else Clarity.PROSE
        number = number_of(squeeze(match["n"]), match["unit"], expected)
        if number is not None:
            last = (match["last"] and value_of(match["last"])) or number
            yield Heading(
                start=start,
                end=match.end() + length,
                role="numbered",
                title=tidy_title(rest[:length]) or ("" if prefix else tidy_title(text[start : match.start()])),
                clarity=clarity,
                form=match["unit"],
                rank=RANKS[match["unit"]],
                number=number,
                more=last - number if 0 < last - number < _MOST_IN_ONE else 0,
                mark=mark_of(before),
                indented=before[:1].isspace(),
                volume=tidy_title(prefix["volume"] or "") if prefix else "",
            )
