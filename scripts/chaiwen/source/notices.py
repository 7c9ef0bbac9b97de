"""An author's announcements between chapters, which are no part of the story."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chaiwen.source import vocabulary as words
from chaiwen.source.heading import Clarity, Heading, in_order, lengths, usual_length
from chaiwen.source.quotations import is_introduced
from chaiwen.source.sequence import Stretch, stretches

_TO_READERS = re.compile("[读讀]者|[书書]友|[补補断斷停加]更|更新|[码碼]字|卡文|存稿|月票|[订訂][阅閱]")
_INDENTED_LINE = re.compile(r"\s*\n[^\S\n]+\S")


def with_notices(text: str, headings: Sequence[Heading], candidates: Sequence[Heading]) -> list[Heading]:
    """The headings, with notices added between them and told apart among them."""
    usual = usual_length(headings, len(text))
    named = [h for h in candidates if h.clarity >= Clarity.FAIR and words.NOTICE.fullmatch(h.title)]
    added = [notice for stretch in stretches(headings, named, len(text)) for notice in _inside(text, stretch, usual)]
    headings = in_order([*headings, *added])
    return [
        replace(heading, role="notice")
        if words.NOTICE.fullmatch(heading.title) and _is_notice(text, heading, length, usual, set_off=True)
        else heading
        for heading, length in zip(headings, lengths(headings, len(text)), strict=True)
    ]


def _inside(text: str, stretch: Stretch, usual: float) -> Iterator[Heading]:
    """A notice keeps its number only if it takes up one of the chapters' numbers."""
    if not (before := stretch.before):
        return
    inside = in_order(stretch.inside)
    for heading, length in zip(inside, lengths(inside, stretch.end), strict=True):
        story = heading.start - before.end
        if is_introduced(text, heading) or (story < min(usual / 2, length) and before.role != "volume"):
            continue  # What follows is the rest of the chapter.
        set_like_headings = heading.indented == before.indented
        outdented = not heading.indented and _INDENTED_LINE.match(text, heading.end)
        set_off = heading.mark or outdented or (set_like_headings and (heading.number or story >= usual * 0.9))
        if _is_notice(text, heading, length, usual, bool(set_off)):
            yield replace(heading, role="notice", number=heading.number if heading.number in stretch.missing else None)


def _is_notice(text: str, heading: Heading, length: int, usual: float, set_off: bool) -> bool:
    """No story has a 上架感言 in it, but a pupil may write a 请假条 and a chapter may be called 通知."""
    if words.SURE_NOTICE.search(heading.title):
        return True
    to_readers = len(_TO_READERS.findall(text, heading.end, heading.end + length))
    if length <= usual / 2:
        return set_off or to_readers > 0
    return set_off and to_readers >= max(3, length / 200)
