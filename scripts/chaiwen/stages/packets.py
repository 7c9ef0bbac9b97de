"""Cutting packets to size. Each line of material starts with a mark of ours, so no text can pose as a heading."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from chaiwen.evidence.address import CITATIONS
from chaiwen.library.book import Chapter, Paragraph

T = TypeVar("T")

LIMIT = 60_000
"""No packet is longer than this many characters, a retry's note included."""
_NARROWEST = 40


def size(lines: Iterable[str]) -> int:
    return sum(len(line) + 1 for line in lines)


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` items at even steps, the first and the last among them."""
    if len(items) <= count:
        return list(items)
    return [items[step * (len(items) - 1) // max(count - 1, 1)] for step in range(count)]


def _shortened(line: str, width: int) -> str:
    """It keeps its first citation, without which an answer could not cite what the line says."""
    first = CITATIONS.search(line)
    kept = first[0] if first and first.end() >= width and 2 * len(first[0]) < width else ""
    return f"{line[: width - 1 - len(kept)]}…{kept}"


def within(budget: int, lines: Iterable[str]) -> list[str]:
    """Fits lines into a budget by shortening the longest. Only if that is not enough are some left out, evenly."""
    kept = [" ".join(line.split()) for line in lines]
    if size(kept) <= budget:
        return kept
    if size(line[:_NARROWEST] for line in kept) > budget:
        kept = spread(kept, budget // (_NARROWEST + 1))
    lengths = Counter(map(len, kept)).items()
    width = bisect_right(range(budget), budget, key=lambda width: sum(n * (min(x, width) + 1) for x, n in lengths)) - 1
    return [line if len(line) <= width else _shortened(line, width) for line in kept]


def packet(job_id: str, sections: dict[str, list[str]]) -> str:
    parts = [f"## {heading}\n" + "\n".join(lines) for heading, lines in sections.items() if lines]
    return "\n\n".join([f"任务编号：{job_id}", *parts, "材料到此结束。请按要求作答。"])


def title_line(chapter: Chapter) -> str:
    return f"[{chapter.number}] {chapter.title}（{chapter.chars} 字）"


def paragraph_lines(chapter: Chapter, paragraphs: Iterable[Paragraph]) -> list[str]:
    return [f"[{chapter.number}¶{paragraph.number}] {paragraph.text}" for paragraph in paragraphs]
