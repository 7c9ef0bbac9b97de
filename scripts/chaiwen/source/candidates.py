"""Find everything that could be a heading. Which of them are is decided from the whole sequence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Clarity, Heading, Rank, Role
from chaiwen.source.numerals import LATIN_NUMERAL, NUMERAL, value_of
from chaiwen.source.text import BLANKS, CLOSERS, STOPS

LONGEST_LINE = 80
_LONGEST_TITLE = 50

_SPACE = f"[{BLANKS.replace(chr(10), '')}]"
_ORNAMENTS = "#*=_~～☆★◆◇■□●◎※§▲△▼·•|"
_LEAD = rf"[{BLANKS.replace(chr(10), '')}{_ORNAMENTS}【\[〖《〈<（(、—-]*+"
_UNITS = words.CHAPTER_UNITS + words.SECTION_UNITS
_DIVIDERS = "：:、.．·—–_|】]〗》〉>）)*-"
_RANKS = dict.fromkeys(words.CHAPTER_UNITS, Rank.CHAPTER) | dict.fromkeys(words.SECTION_UNITS, Rank.SECTION)

_ORDINAL = re.compile(rf"第{_SPACE}*[(（]?({NUMERAL})[)）]?{_SPACE}*([{_UNITS}])")
_KNOWN_PREFIX = re.compile(
    rf"{_LEAD}(?:(?:正文卷?|(?i:vip)(?:卷|章[节節])?|\d++)[\W_]*+)?"
    rf"(?P<volume>(?:{words.VOLUME})[^。，]{{0,24}}?)?[\W_]*"
)
_NAVIGATION = re.compile("[上下]一[章页頁节節回]|最新|更新|[预預]告")
_MARK = re.compile(rf"{_SPACE}*(#{{1,6}}(?!#)|☆、|正文(?={_SPACE}+\S))")
_NAMED: tuple[tuple[Role, str], ...] = (
    ("prologue", words.PROLOGUE),
    ("ending", words.ENDING),
    ("extra", words.EXTRA),
    ("titled", words.INTERLUDE),
    ("volume", words.UNNUMBERED_VOLUME),
)
_NAME = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _NAMED))
_NAME_NUMBER = re.compile(rf"^\s*第?{NUMERAL}[{_UNITS}]?(?!\w)")
_NUMBERED = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?i:(?P<unit>chapter|chap|ch|episode|ep|part|volume|vol|book|no))[\s._]*(?P<n>{NUMERAL}|{LATIN_NUMERAL})",
        rf"(?P<unit>[卷章])\s*之?(?P<n>{NUMERAL})",
        rf"[第弟]\s*(?P<n>{NUMERAL})(?:\s*(?P<unit>[{words.VOLUME_UNITS}])分?|(?P<other>[个個]\w{{1,2}}?\b|[^\W\d])?)",
        rf"(?P<n>{NUMERAL})\s*(?P<unit>[{_UNITS}])",
    )
)
_BARE = re.compile(rf"({NUMERAL})(?![\d%])(?![.:：/-]\d)\s*?([{re.escape(_DIVIDERS)}]|\s|$)?")
_OPENING = (
    rf"{_SPACE}*+(?:#|☆、|{_LEAD}(?:[第弟卷章]{_SPACE}*之?{NUMERAL}|\d|{NUMERAL}(?:\W|\Z|[{_UNITS}])|[CcEePpVvBbNn]"
    rf"|{'|'.join(pattern for _, pattern in _NAMED)}))"
)
_FIRST_LINE, _LATER_LINE = re.compile(_OPENING), re.compile("\n" + _OPENING)
_LEADING = re.compile(_LEAD)
_RUN_ON_TITLE = re.compile(r"[\W_]*?[^。，！？“「\s]{1,20}(?:\s[^。，！？“「\s]{1,12})?(?=\s)")
_BRACKETS = dict(zip("】]〗》〉>）)", "【[〖《〈<（(", strict=True))


def candidates_in(text: str) -> list[Heading]:
    """In order of position. A line may be read in more than one way."""
    ordinals = list(_ordinals(text))
    taken = {heading.start for heading in ordinals if heading.clarity >= Clarity.FAIR or heading.volume}
    starts = [0] * bool(_FIRST_LINE.match(text)) + [match.start() + 1 for match in _LATER_LINE.finditer(text)]
    others = []
    expected: dict[str, int] = {}
    for start in starts:
        line = text[start : start + 2 * LONGEST_LINE].partition("\n")[0]
        if start not in taken and len(line.strip(BLANKS)) <= LONGEST_LINE and (heading := _line(line, start, expected)):
            others.append(heading)
    return sorted(ordinals + others, key=lambda heading: heading.start)


def _number(numeral: str, form: str, expected: dict[str, int]) -> int | None:
    number = value_of(numeral, expected.get(form))
    if number is not None:
        expected[form] = number + 1
    return number


def _ordinals(text: str) -> Iterator[Heading]:
    """第N章 and its like, wherever in a line they stand."""
    expected: dict[str, int] = {}
    for match in _ORDINAL.finditer(text):
        before = text[max(0, match.start() - LONGEST_LINE) : match.start()].rpartition("\n")[2]
        rest = text[match.end() : match.end() + LONGEST_LINE].partition("\n")[0]
        prefix = _KNOWN_PREFIX.fullmatch(before) if not set(before) & set('“「『"。…') else None
        start = match.start() - len(before)
        clarity, length = _judge(rest)
        if not prefix:
            bare = before.strip(BLANKS)
            if (bare[-1:] in STOPS + CLOSERS and not bare.startswith("《")) or (
                len(bare) > 30 and before[-1] in BLANKS
            ):
                start = match.start()
            elif before[-1].isalnum() or set(bare) & set("。，“「") or _NAVIGATION.search(bare) or len(bare) > 30:
                continue
            clarity = Clarity.GLUED if clarity in (Clarity.GLUED, Clarity.CLEAR) else Clarity.PROSE
        number = _number(match[1], match[2], expected)
        if number is not None:
            yield Heading(
                start=start,
                end=match.end() + length,
                role="numbered",
                title=tidy_title(rest[:length]),
                clarity=clarity,
                form=match[2],
                rank=_RANKS[match[2]],
                number=number,
                mark=_mark_of(before),
                indented=before[:1].isspace(),
                volume=tidy_title(prefix["volume"] or "") if prefix else "",
            )


def _judge(rest: str) -> tuple[Clarity, int]:
    """How what follows a number looks, and how much of it is the title."""
    bare = rest.strip(BLANKS)
    parted = not bare or rest[0] in BLANKS + _DIVIDERS + "（(【[《「"
    one_line = len(bare) <= _LONGEST_TITLE and len(rest) < LONGEST_LINE and "。" not in bare.rstrip("。" + CLOSERS)
    if parted and one_line and not ("，" in bare and bare.endswith("。") and len(bare) > 15):
        return Clarity.CLEAR, len(rest)
    if one_line and "。" not in bare and bare[0] not in "，,的":
        return Clarity.FAIR, len(rest)
    title = _RUN_ON_TITLE.match(rest)
    length = title.end() if title else len(rest) if one_line else 0
    return Clarity.GLUED if parted or title else Clarity.PROSE, length


def _mark_of(line: str) -> str:
    return match[1] if (match := _MARK.match(line)) else ""


def _line(line: str, start: int, expected: dict[str, int]) -> Heading | None:
    """Any other kind of heading, which must have a line to itself."""
    mark = _mark_of(line)
    content = line.strip(BLANKS).removeprefix(mark)
    lead = _LEADING.findall(content)[0]
    core = content[len(lead) :]
    heading = Heading(start, start + len(line), "titled", tidy_title(content), mark=mark, indented=line[0].isspace())
    found = _named(core, heading) or _numbered(core, heading, expected) or _bare(core, lead, heading, expected)
    if mark and core and (not found or found.clarity < Clarity.FAIR):
        return heading
    return found


def _named(core: str, heading: Heading) -> Heading | None:
    match = _NAME.match(core)
    if not match:
        return None
    rest = _NAME_NUMBER.sub("", core[match.end() :], count=1)
    clarity, _ = _judge(rest)
    loosely_named = clarity == Clarity.FAIR and match[0].startswith("番") and not set(rest) & set("，？！…”")
    if (clarity < Clarity.CLEAR and not loosely_named) or "。" in rest:
        return None
    return replace(heading, role=next(role for role, _ in _NAMED if match[role]), form="name")


def _numbered(core: str, heading: Heading, expected: dict[str, int]) -> Heading | None:
    match = next((match for form in _NUMBERED if (match := form.match(core))), None)
    if not match or _ORDINAL.match(core):
        return None
    unit = (match["unit"] or match.groupdict().get("other") or "第").lower()
    rest = core[match.end() :]
    clarity, _ = _judge(rest)
    if clarity < Clarity.FAIR or (number := _number(match["n"], unit, expected)) is None:
        return None
    if unit in words.VOLUME_UNITS or unit in ("part", "volume", "vol", "book"):
        closing = re.fullmatch(r".*?(?<![^\W\d])(?:完|[终終]|完[结結]|[结結]束)\W*", rest)
        return None if closing else replace(heading, role="volume", clarity=clarity, form=unit, number=number)
    rank = Rank.CHAPTER if unit.startswith(("ch", "ep")) else _RANKS.get(unit, Rank.OTHER)
    if clarity == Clarity.FAIR and not (unit.isascii() or unit == "章"):
        clarity = Clarity.PROSE  # 三回五次, 第一封信
    return replace(
        heading, role="numbered", title=tidy_title(rest), clarity=clarity, form=unit, rank=rank, number=number
    )


def _bare(core: str, lead: str, heading: Heading, expected: dict[str, int]) -> Heading | None:
    match = _BARE.match(core)
    if not match:
        return None
    digits, divider, rest = match[1].isdecimal(), match[2], core[match.end() :]
    if divider is None and (not digits or rest[0] in "，,。"):
        return None
    parting = "" if divider is None else divider.strip() or " "
    form = heading.mark + lead.strip(BLANKS) + ("1" if digits else "一") + parting
    clarity = Clarity.FAIR if divider is None else Clarity.CLEAR
    if set(rest) & set("。；") or len(rest) > _LONGEST_TITLE:
        clarity = Clarity.PROSE
    if (number := _number(match[1], form, expected)) is None:
        return None
    return replace(
        heading, role="numbered", title=tidy_title(rest), clarity=clarity, form=form, rank=Rank.BARE, number=number
    )


def tidy_title(raw: str) -> str:
    """Without the punctuation that frames it, or a number that is printed twice."""
    title = " ".join(raw.lstrip(BLANKS + _DIVIDERS + _ORNAMENTS + "，").rstrip(BLANKS + _ORNAMENTS + "-—").split())
    if again := _ORDINAL.match(title):
        title = title[again.end() :].lstrip(BLANKS + _DIVIDERS)
    for closer, opener in _BRACKETS.items():
        if title.endswith(closer) and opener not in title:
            return title[:-1].rstrip()
    if title[:1] in ("【", "[", "〖"):
        return " ".join(re.sub(r"[】\]〗]", " ", title[1:], count=1).split())
    return title
