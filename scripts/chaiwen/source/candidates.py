"""Find everything that could be a heading. Which of them are is decided from the whole sequence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Clarity, Heading, Rank, Role
from chaiwen.source.numerals import HAN, LATIN_NUMERAL, NUMERAL
from chaiwen.source.ordinals import ordinals_in
from chaiwen.source.text import BLANKS
from chaiwen.source.wording import (
    DIVIDERS,
    LEAD,
    LONGEST_LINE,
    LONGEST_TITLE,
    ORDINAL,
    RANKS,
    SPACE,
    UNITS,
    judge,
    mark_of,
    number_of,
    tidy_title,
)

_NAMED: tuple[tuple[Role, str], ...] = (
    ("prologue", words.PROLOGUE),
    ("ending", words.ENDING),
    ("extra", words.EXTRA),
    ("titled", words.INTERLUDE),
    ("notice", words.NOTICE_NAME),
    ("volume", words.UNNUMBERED_VOLUME),
)
_NAME = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _NAMED))
_OWNED_EXTRA = re.compile(rf"(?![第卷])\w{{1,8}}番外(?:{NUMERAL})?(?:[\s：:·（(][^。，]{{1,20}})?")
_AFTER_VOLUME = re.compile(
    rf"(?P<volume>(?:{words.VOLUME})\s.*?\s)(?=章{NUMERAL}|(?i:chapter)|{words.PROLOGUE}|{words.ENDING})"
)
_NAME_NUMBER = re.compile(rf"^\s*第?{NUMERAL}[{UNITS}]?(?!\w)")
_NUMBERED = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?i:(?P<unit>chapter|chap|ch|episode|ep|act|part|volume|vol|book|no))[\s._]*(?P<n>{NUMERAL}|{LATIN_NUMERAL})",
        rf"(?P<unit>[卷章])\s*之?(?P<n>{NUMERAL})",
        rf"[第弟]\s*(?P<n>{NUMERAL})(?:\s*(?P<unit>[{words.VOLUME_UNITS}])分?|(?P<other>[个個]\w{{1,2}}?\b|[^\W\d])?)",
        rf"(?P<n>{NUMERAL})(?:\s*(?=.\b)|(?=章))(?P<unit>[{UNITS}])",
    )
)
_BARE = re.compile(rf"({NUMERAL})(?![\d%])(?![.:：/-]\d)\s*?([{re.escape(DIVIDERS)}]|\s|$)?")
_OPENING = (
    rf"(?!\n){SPACE}*+(?:#|☆、|正文|{LEAD}(?=[\dA-Za-z第弟卷章{HAN}{words.INITIALS}])"
    rf"(?:[\dA-Za-z]|[第弟卷章]\s*之?{NUMERAL}\s*(?:[{words.VOLUME_UNITS}]|\w{{0,3}}\b)|{NUMERAL}(?:\b|章|[{UNITS}]\b)"
    rf"|{'|'.join(pattern for _, pattern in _NAMED)}))"
)
"""A quick first sieve for the lines that `_line` reads."""
_FIRST_LINE, _LATER_LINE = re.compile(_OPENING), re.compile("\n" + _OPENING)
_LEADING = re.compile(LEAD)


def candidates_in(text: str) -> list[Heading]:
    """In order of position. A line may be read in more than one way."""
    ordinals = list(ordinals_in(text))
    taken = {heading.start for heading in ordinals if heading.clarity >= Clarity.FAIR or heading.volume}
    starts = [0] * bool(_FIRST_LINE.match(text)) + [match.start() + 1 for match in _LATER_LINE.finditer(text)]
    starts = sorted({*starts, *_lines_naming_extras(text)})
    others = []
    expected: dict[str, int] = {}
    for start in starts:
        line = text[start : start + 2 * LONGEST_LINE].partition("\n")[0]
        if start not in taken and len(line.strip(BLANKS)) <= LONGEST_LINE and (heading := _line(line, start, expected)):
            others.append(heading)
    return sorted(ordinals + others, key=lambda heading: heading.start)


def _lines_naming_extras(text: str) -> Iterator[int]:
    """An extra is often named after a character: 沈砚番外."""
    for match in re.finditer("番外", text):
        if (line_end := text.rfind("\n", max(0, match.start() - 12), match.start())) >= 0:
            yield line_end + 1


def _line(line: str, start: int, expected: dict[str, int]) -> Heading | None:
    """Any other kind of heading, which must have a line to itself."""
    mark = mark_of(line)
    content = line.strip(BLANKS).removeprefix(mark)
    lead = _LEADING.findall(content)[0]
    core = content[len(lead) :]
    heading = Heading(start, start + len(line), "titled", tidy_title(content), mark=mark, indented=line[0].isspace())
    if shared := _AFTER_VOLUME.match(core):
        rest = core[shared.end() :]
        inner = replace(heading, title=tidy_title(rest), volume=tidy_title(shared["volume"]))
        if found := _named(rest, inner) or _numbered(rest, inner, expected):
            return found
    found = _named(core, heading) or _numbered(core, heading, expected) or _bare(core, lead, heading, expected)
    if mark and core and (not found or found.clarity < Clarity.FAIR):
        return heading
    return found


def _named(core: str, heading: Heading) -> Heading | None:
    match = _NAME.match(core)
    if not match:
        return replace(heading, role="extra", form="name") if _OWNED_EXTRA.fullmatch(core) else None
    if match["notice"]:
        is_title = not heading.mark and words.NOTICE.fullmatch(core) and "。" not in core.rstrip("。")
        return replace(heading, role="notice", form="name") if is_title else None
    rest = _NAME_NUMBER.sub("", core[match.end() :], count=1)
    clarity, _ = judge(rest)
    loosely_named = clarity == Clarity.FAIR and match[0].startswith("番") and not set(rest) & set("，？！…”")
    if (clarity < Clarity.CLEAR and not loosely_named) or "。" in rest:
        return None
    return replace(heading, role=next(role for role, _ in _NAMED if match[role]), form="name")


def _numbered(core: str, heading: Heading, expected: dict[str, int]) -> Heading | None:
    match = next((match for form in _NUMBERED if (match := form.match(core))), None)
    if not match or ORDINAL.match(core):
        return None
    unit = (match["unit"] or match.groupdict().get("other") or "第").lower()
    rest = core[match.end() :]
    clarity, _ = judge(rest)
    if clarity < Clarity.FAIR or (number := number_of(match["n"], unit, expected)) is None:
        return None
    if unit in words.VOLUME_UNITS or unit in ("part", "volume", "vol", "book"):
        closing = re.fullmatch(r".*?(?<![^\W\d])(?:完|[终終]|完[结結]|[结結]束)\W*", rest)
        return None if closing else replace(heading, role="volume", clarity=clarity, form=unit, number=number)
    rank = Rank.CHAPTER if unit.startswith(("ch", "ep")) else RANKS.get(unit, Rank.OTHER)
    if clarity == Clarity.FAIR and not (unit.isascii() or unit == "章"):
        clarity = Clarity.PROSE  # 第一封信
    return replace(
        heading, role="numbered", title=tidy_title(rest), clarity=clarity, form=unit, rank=rank, number=number
    )


def _bare(core: str, lead: str, heading: Heading, expected: dict[str, int]) -> Heading | None:
    match = _BARE.match(core)
    if not match:
        return None
    digits, divider, rest = match[1].isdecimal(), match[2], core[match.end() :]
    if divider is None and (not digits or rest[0] == "。"):
        return None
    parting = "" if divider is None else divider.strip() or " "
    form = heading.mark + lead.strip(BLANKS) + ("1" if digits else "一") + parting
    clarity = Clarity.FAIR if divider is None else Clarity.CLEAR
    if set(rest) & set("。；") or len(rest) > LONGEST_TITLE:
        clarity = Clarity.PROSE
    if (number := number_of(match[1], form, expected)) is None:
        return None
    return replace(
        heading, role="numbered", title=tidy_title(rest), clarity=clarity, form=form, rank=Rank.BARE, number=number
    )
