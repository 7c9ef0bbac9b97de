"""Cutting a book into windows of chapters that one job can read."""

import re
from collections.abc import Sequence

from chaiwen.evidence.address import chapter_range
from chaiwen.library.book import Chapter
from chaiwen.stages.story import Story
from chaiwen.stages.summary.model import wanted_points

WINDOW = 60_000
"""The size of a window's material, in characters, if its summaries are as dense as the format allows."""
_PART = re.compile(r"[\s（(【]*[上中下终完续一二三四五六七八九十\d]+[）)】\s]*$")


def _cost(chapter: Chapter) -> int:
    return 250 + 55 * wanted_points(chapter.chars)[1]


def _series(chapter: Chapter) -> str:
    """What 拍卖会（上） and 拍卖会（下） have in common."""
    return _PART.sub("", chapter.title)


def _carried_over(window: list[Chapter], following: Chapter) -> list[Chapter]:
    """Takes from a full window the start of the series that `following` goes on with, unless that is a long one."""
    start = len(window)
    while start and _series(following) and _series(window[start - 1]) == _series(following):
        start -= 1
    if start < 0.75 * len(window):
        return []
    moved, window[start:] = window[start:], []
    return moved


def cut_windows(chapters: Sequence[Chapter], capacity: int, by_series: bool = False) -> list[list[Chapter]]:
    """Borders depend on the source alone and are set from the front, so no new summary moves them.

    A window that is half full ends with its volume. `by_series` also keeps the parts of one episode together.
    """
    windows: list[list[Chapter]] = []
    used = 0
    for chapter in chapters:
        if not windows or (used > capacity / 2 and chapter.volume != windows[-1][-1].volume):
            windows.append([])
            used = 0
        elif used + _cost(chapter) > capacity:
            windows.append(_carried_over(windows[-1], chapter) if by_series else [])
            used = sum(map(_cost, windows[-1]))
        windows[-1].append(chapter)
        used += _cost(chapter)
    return windows


def span_of(chapters: Sequence[Chapter]) -> str:
    return chapter_range(chapters[0].number, chapters[-1].number)


def span_label(story: Story) -> str:
    return span_of(list(story.chapters.values()))
