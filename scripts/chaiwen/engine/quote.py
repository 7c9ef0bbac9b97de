"""A rough price and duration before anything is spent, from the chapter table alone.

It counts a token per character at list prices, with no caching, thinking or retries. The sizes of packets and answers
are rounded from the recorded example.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from chaiwen.library.book import Book, Chapter
from chaiwen.stages.story import golden, readable

DEFAULT_JOBS = 8
_HAIKU, _SONNET = (0.10, 0.50), (2.0, 10.0)
"""US dollars per million tokens, in and out."""
_TOKENS_PER_MINUTE = 4_000
"""What one worker is assumed to write."""


@dataclass(frozen=True)
class Estimate:
    usd: float
    minutes: int


@dataclass(frozen=True)
class Quote:
    preview: Estimate
    full: Estimate


def _usd(prices: tuple[float, float], read: float, written: float) -> float:
    return (prices[0] * read + prices[1] * written) / 1e6


def _chars(chapters: Sequence[Chapter]) -> int:
    return sum(chapter.chars for chapter in chapters)


def quote(book: Book, jobs: int = DEFAULT_JOBS) -> Quote:
    chapters = readable(book)
    chars = _chars(chapters)
    preview = Estimate(round(_usd(_SONNET, min(2.6 * _chars(golden(book)), 140_000) + 24_000, 10_000), 2), 2)
    summaries = _usd(_HAIKU, 1.15 * chars + 4_000 * len(chapters), 1.0 * chars)
    windows = _usd(_SONNET, 0.65 * chars, 8_000 + 0.1 * chars)
    whole_book = _usd(_SONNET, min(30_000 + 3 * chars, 550_000), min(25_000 + 0.1 * chars, 75_000))
    minutes = ceil((1.1 * chars / min(jobs, len(chapters)) + 25_000) / _TOKENS_PER_MINUTE)
    return Quote(preview, Estimate(round(preview.usd + summaries + windows + whole_book, 2), minutes))
