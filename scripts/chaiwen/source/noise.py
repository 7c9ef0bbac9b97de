"""Tell the story from what sites and authors add to it."""

import re
from collections.abc import Sequence

from chaiwen.source.numerals import NUMERAL

_BANNER = re.compile(
    r"https?://|www\.|\w\.(?:com|net|org|cc|cn|la|info)\b|最新章[节節]|[请請][记記]住本[书書站]|本站(?:[网網]址|域名|地址|首[发發]|所有|提供|小[说說]|.{0,20}[书書]友)|[笔筆]趣[阁閣]"
    r"|手[机機](?:用[户戶]|版|端).{0,6}(?:[阅閱][读讀]|[访訪][问問]|[浏瀏][览覽])|[无無][弹彈]窗|加入[书書][签籤架]"
    r"|[点點][击擊]下一[页頁]|本章未完|(?:txt|[电電]子[书書]|全本).{0,4}下[载載]|整理校[对對]|(?:[^|]{1,8}\|){4}",
    re.IGNORECASE,
)
_MARKER = re.compile(
    r"\W*+(?:(?:[上下前后後]一[页頁章]|返?回(?:目[录錄]|首[页頁]|[书書][页頁])|目[录錄]|本章完|未完待[续續]|全[书書文]完)\W*)+"
)
_FURNITURE = re.compile(
    rf"[-=_─━]{{4,}}|第{NUMERAL}[章回]\s[^。]{{0,40}}|!\[.*\]\(.*\)|\W*第?\s*\d+\s*(?:/\s*\d+\s*)?[页頁]\W*"
)
"""Rules, running headers, pictures and page numbers."""
_APPEAL = re.compile(
    r"求.{0,3}(?:月票|推[荐薦]票?|收藏|[订訂][阅閱]|打[赏賞]|追[读讀])|感[谢謝].{0,40}(?:打[赏賞]|月票|盟主)"
)
_NOTE_OPENING = re.compile(
    r"\W*(?:作者有[话話]要?[说說]|作者的[话話]|[题題]外[话話](?:\W|$)|p\.?s\.?\d?(?![a-z0-9])\s*[:：，,\s])",
    re.IGNORECASE,
)
_SPEECH = re.compile("[“「『]")
_LONGEST_BANNER = 120
_LONGEST_NOTE = 15
"""Paragraphs from the end within which a note's opening takes the rest of the chapter with it."""


def is_noise(paragraph: str) -> bool:
    """Lines with speech in them are left to the story, whose people may well talk about web sites."""
    if _NOTE_OPENING.match(paragraph):
        return True
    if len(paragraph) > _LONGEST_BANNER or _SPEECH.search(paragraph):
        return False
    return bool(
        _MARKER.fullmatch(paragraph)
        or _FURNITURE.fullmatch(paragraph)
        or _BANNER.search(paragraph)
        or _APPEAL.search(paragraph)
    )


def story_marks(paragraphs: Sequence[str]) -> list[bool]:
    tail = range(max(len(paragraphs) - _LONGEST_NOTE, len(paragraphs) // 2), len(paragraphs))
    note = next((index for index in tail if _NOTE_OPENING.match(paragraphs[index])), len(paragraphs))
    return [index < note and not is_noise(paragraph) for index, paragraph in enumerate(paragraphs)]
