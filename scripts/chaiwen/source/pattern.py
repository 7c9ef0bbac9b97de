"""Headings by the author's own rule."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from chaiwen.errors import InputError
from chaiwen.source.heading import Clarity, Heading, Rank
from chaiwen.source.numerals import NUMERAL, value_of
from chaiwen.source.text import BLANKS
from chaiwen.source.vocabulary import NOTICE
from chaiwen.source.wording import LONGEST_LINE, tidy_title

FORM = "pattern"


def matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    """What a line is tested with. Its indentation counts only if the pattern speaks of blanks."""
    try:
        rule = re.compile(pattern)
    except re.error as error:
        raise InputError(f"--pattern 不是有效的正则表达式（{error}）。可以参考这个写法：^第\\d+章") from None
    strip = str.rstrip if "\\s" in pattern.lower() else str.strip
    return lambda line: rule.search(line) or rule.search(strip(line, BLANKS))


def with_pattern(text: str, pattern: str, candidates: Sequence[Heading]) -> list[Heading]:
    """Each line that matches, with the volumes, prologues, extras and notices among the candidates."""
    matches = matcher(pattern)
    known = {heading.start: heading for heading in candidates if heading.clarity >= Clarity.GLUED}
    found = {
        start: heading
        for start, heading in known.items()
        if heading.role not in ("numbered", "titled") or NOTICE.fullmatch(heading.title)
    }
    start = 0
    for line in text.split("\n"):
        if line.strip(BLANKS) and (match := matches(line)):
            found[start] = _heading(line, start, match, known.get(start))
        start += len(line) + 1
    return sorted(found.values(), key=lambda heading: heading.start)


def _heading(line: str, start: int, match: re.Match[str], known: Heading | None) -> Heading:
    if not known:
        short = len(line) <= LONGEST_LINE
        length = len(line) if short else min(line.find(match[0]) + len(match[0]), LONGEST_LINE)
        known = Heading(start, start + length, "titled", tidy_title(line[:length]), indented=line[0].isspace())
    groups = match.groupdict()
    numeral = re.search(NUMERAL, groups.get("number") or "")
    return replace(
        known,
        role=known.role if known.role in ("prologue", "extra") else "numbered",
        title=tidy_title(groups.get("title") or known.title),
        number=value_of(numeral[0]) if numeral else known.number,
        clarity=Clarity.CLEAR,
        form=FORM,
        rank=Rank.CHAPTER,
        mark="",
    )
