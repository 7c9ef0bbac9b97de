"""What the author should know about a split before any money is spent on it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from chaiwen.source.heading import Clarity, Heading, Piece, Rank
from chaiwen.source.model import Aside, Section
from chaiwen.source.text import Lines, some

BY_SHAPE = "这本书的标题没有章号，是按短行的样子和间隔认出来的。请看一眼章节表，确认没有多切或漏切。"

_OVERSIZED = 20_000
_LONG_ASIDE = 1_000
_DAMAGE = re.compile("\ufffd[^\n]*")


def warnings_for(
    text: str,
    sections: Sequence[Section],
    asides: Sequence[Aside],
    pieces: Sequence[Piece],
    left_out: Sequence[Heading],
) -> Iterator[str]:
    lines = Lines(text)

    def quoted(start: int) -> str:
        words = text[start : start + 60].partition("\n")[0].lstrip("# ").split()
        return f"「{' '.join(words)[:24]}」（第 {lines.at(start)} 行）"

    numbers = {section.author_number for section in sections}
    passed_over = [
        heading
        for heading in left_out
        if heading.rank < Rank.BARE
        and (heading.clarity == Clarity.CLEAR or (heading.clarity and heading.number not in numbers))
    ]
    findings = {
        "原文有损坏或无法识别的字，显示为“�”：{}。如果影响阅读，请重新下载，或用 --encoding 换一种编码。": [
            f"第 {lines.at(match.start())} 行" for match in _DAMAGE.finditer(text)
        ],
        "这些章节在文件里出现了不止一次，重复的那份不会分析：{}。": [
            quoted(aside.start) for aside in asides if aside.kind == "duplicate"
        ],
        "这些是作者的通知或感言，不算正文，不会分析：{}。如果它们其实是正文，请改一下标题。": [
            f"{quoted(aside.start)}{aside.chars} 字" for aside in asides if aside.kind == "notice"
        ],
        "同一个标题连续出现了几次，已当作分页的页眉并成一章：{}。如果它们其实是不同的章，请把标题改得不一样。": [
            quoted(piece.heading.start) for piece in pieces if piece.rejoined
        ],
        "这些行像标题，但章号或位置和前后对不上，已当作正文：{}。如果它们确实是标题，请用 --pattern 指定。": [
            quoted(heading.start) for heading in passed_over
        ],
        "这些较长的文字不属于任何一章，不会分析：{}。如果它是正文，请在它前面加上章节标题。": [
            f"第 {aside.start_line} 行起的 {aside.chars} 字"
            for aside in asides
            if aside.kind == "front" and aside.chars > _LONG_ASIDE
        ],
    }
    for message, places in (findings | _numbering(pieces, quoted) | _sizes(sections)).items():
        if places:
            yield message.format(some(places))


def _place(section: Section) -> str:
    number = "" if section.author_number is None else f"第{section.author_number}章"
    return f"「{f'{number} {section.title}'.strip()}」（第 {section.start_line} 行）"


def _numbering(pieces: Sequence[Piece], quoted: Callable[[int], str]) -> dict[str, list[str]]:
    """A count is the numbers from one first chapter to the next. Notices and joined chapters use up numbers too.

    The newest chapters, put before the first, belong to its count.
    """
    repeated, backwards, restarted = [], [], []
    counts: list[set[int]] = [set()]
    last, volume, noticed = -1, None, None
    for piece in pieces:
        heading, number = piece.heading, piece.heading.number
        if number is None or piece.aside not in (None, "notice") or heading.role not in ("numbered", "notice"):
            continue
        new_volume = volume not in (None, heading.volume)
        if number <= 1 and (new_volume or number < last) and (volume or min(counts[-1]) <= 1):
            counts.append(set())
            restarted += [] if new_volume else [quoted(heading.start)]
        elif number in counts[-1] and not piece.aside:
            repeated += [] if number == noticed else [quoted(heading.start)]
        elif number < last and not piece.aside:
            backwards.append(quoted(heading.start))
        counts[-1].update(range(number, heading.next_number))
        last, volume, noticed = number, heading.volume, number if piece.aside else None
    gaps = [
        f"第{low + 1}章" if high == low + 2 else f"第{low + 1}至{high - 1}章"
        for count in counts
        for low, high in pairwise(sorted(count | {0}))
        if high > low + 1
    ]
    return {
        "没有找到{}。可能是作者跳了号，也可能是下载不全，请对照原书确认。": gaps,
        "这些章的章号和前面的重复，内容不同，已各算一章：{}。": repeated,
        "这些章的章号比前一章小，仍按文件里的顺序排列：{}。请确认顺序没有错。": backwards,
        "章号在这些地方从头数起，前面却没有分卷标题：{}。请确认文件里只有一本书。": restarted,
    }


def _sizes(sections: Sequence[Section]) -> dict[str, list[str]]:
    usual = median(section.chars for section in sections if section.chars)
    longest = min(_OVERSIZED, max(2.8 * usual, 3_000)) if len(sections) > 2 else _OVERSIZED / 2
    first_with: dict[str, Section] = {}
    same = [_place(s) for s in sections if s.chars and first_with.setdefault(s.digest, s) is not s]
    return {
        "这些章只有标题，没有正文，不会分析：{}。可能是下载不全或章节被锁。": [
            _place(s) for s in sections if not s.chars
        ],
        f"这些章特别短（全书一般每章 {usual:.0f} 字）：{{}}。可能是作者的通知，也可能是下载不全。": [
            f"{_place(s)}{s.chars} 字" for s in sections if 0 < s.chars < usual / 8 and s.kind == "chapter"
        ],
        f"这些章特别长（全书一般每章 {usual:.0f} 字）：{{}}。请确认里面没有漏认的标题。"
        "过长的章会分几次分析，仍只出一份摘要。": [f"{_place(s)}{s.chars} 字" for s in sections if s.chars > longest],
        "这些章的正文和前面某一章完全相同：{}。可能是下载时串了章，请对照原书确认。": same,
    }
