"""The parts of a heading line: its mark, its number and its title."""

import re

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Clarity, Rank
from chaiwen.source.numerals import HAN, NUMERAL, value_of
from chaiwen.source.text import BLANKS, CLOSERS, STOPS

LONGEST_LINE = 80
LONGEST_TITLE = 50
SPACE = f"[{BLANKS.replace(chr(10), '')}]"
_ORNAMENTS = "#*=_~～☆★◆◇■□●◎※§▲△▼·•|"
LEAD = rf"[{BLANKS.replace(chr(10), '')}{_ORNAMENTS}【\[〖《〈<（(、—-]*+"
UNITS = words.CHAPTER_UNITS + words.SECTION_UNITS
DIVIDERS = "：:、.．·—–_|】]〗》〉>）)*-"
RANKS = dict.fromkeys(words.CHAPTER_UNITS, Rank.CHAPTER) | dict.fromkeys(words.SECTION_UNITS, Rank.SECTION)
ORDINAL = re.compile(
    rf"第(?=[\W\d{HAN}OＯ至到]{{1,80}}+[{UNITS}])"  # Passes over the 第 of ordinary prose three times as fast.
    rf"{SPACE}*+[(（]?(?P<n>{NUMERAL}(?:{SPACE}[{HAN}]){{0,8}}+)"
    rf"(?:[.．]{NUMERAL}|(?:(?:[-、，,+&/—~～至到]|[{UNITS}][-—~～]第)(?P<last>{NUMERAL})){{1,3}})?"
    rf"[)）]?{SPACE}*+(?P<unit>[{UNITS}])"
)
"""Also with spaced-out numerals, and as 第5-6章, 第8、9章 or 第6.5章."""
_MARK = re.compile(rf"{SPACE}*(#{{1,6}}(?!#)|☆、|正文(?={SPACE}+\S))")
_RUN_ON_TITLE = re.compile(r"[\W_]*?[^。，！？“「\s]{1,20}(?:\s[^。，！？“「\s]{1,12})?(?=\s)")
_BRACKETS = dict(zip("】]〗》〉>）)", "【[〖《〈<（(", strict=True))


def number_of(numeral: str, form: str, expected: dict[str, int]) -> int | None:
    number = value_of(numeral, expected.get(form))
    if number is not None:
        expected[form] = number + 1
    return number


def judge(rest: str) -> tuple[Clarity, int]:
    """How what follows a number looks, and how much of it is the title."""
    bare = rest.strip(BLANKS)
    parted = not bare or rest[0] in BLANKS + DIVIDERS + "（(【[《「"
    one_line = len(bare) <= LONGEST_TITLE and len(rest) < LONGEST_LINE and "。" not in bare.rstrip("。" + CLOSERS)
    if parted and one_line and not ("，" in bare and bare.endswith("。")):
        return Clarity.CLEAR, len(rest)
    if one_line and "。" not in bare and bare[0] != "的" and not (bare[0] in "，," and bare[-1] in STOPS + CLOSERS):
        return Clarity.FAIR, len(rest)
    title = _RUN_ON_TITLE.match(rest)
    length = len(rest) if one_line or (parted and len(bare) <= 12) else title.end() if title else 0
    return Clarity.GLUED if parted or title else Clarity.PROSE, length


def mark_of(line: str) -> str:
    return match[1] if (match := _MARK.match(line)) else ""


def tidy_title(raw: str) -> str:
    """Without the punctuation that frames it, or a number that is printed twice."""
    title = " ".join(raw.lstrip(BLANKS + DIVIDERS + _ORNAMENTS + "，").rstrip(BLANKS + _ORNAMENTS + "-—").split())
    if again := ORDINAL.match(title):
        title = title[again.end() :].lstrip(BLANKS + DIVIDERS)
    if (opener := _BRACKETS.get(title[-1:])) and opener not in title:
        return title[:-1].rstrip()
    if title[:1] in ("【", "[", "〖"):
        return " ".join(re.sub(r"[】\]〗]", " ", title[1:], count=1).split())
    return title
