"""A rough price and duration before anything is spent, from the chapter table alone.

It counts a token per character at list prices, with no caching, thinking or retries. The sizes of packets and answers
are fitted to two real runs (docs/benchmarks.md).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from chaiwen.library.book import Book, Chapter
from chaiwen.stages.story import golden, readable

DEFAULT_JOBS = 8
_PRICES = {"haiku": (0.10, 0.50), "sonnet": (2.0, 10.0)}
"""US dollars per million tokens, in and out."""
_TOKENS_PER_MINUTE = 4_000
"""What one worker is assumed to write."""
_LONGEST_CHAIN = 30_000
"""What is written after the last summary, by jobs that must wait for each other."""


@dataclass(frozen=True)
class Estimate:
    usd: float
    minutes: int


@dataclass(frozen=True)
class Quote:
    preview: Estimate
    full: Estimate


def usd(model: str, read: float, written: float) -> float:
    return (_PRICES[model][0] * read + _PRICES[model][1] * written) / 1e6


def _chars(chapters: Sequence[Chapter]) -> int:
    return sum(chapter.chars for chapter in chapters)


def quote(book: Book, jobs: int = DEFAULT_JOBS) -> Quote:
    chapters = readable(book)
    chars = _chars(chapters)
    preview = Estimate(round(usd("sonnet", min(2.6 * _chars(golden(book)), 140_000) + 24_000, 10_000), 2), 2)
    summaries, windows = 0.65 * chars + 1_700 * len(chapters), 8_000 + 0.18 * chars
    total = preview.usd + usd("haiku", 1.1 * chars + 4_000 * len(chapters), summaries)
    total += usd("sonnet", 25_000 + 0.55 * chars, windows)
    total += usd(
        "sonnet", min(85_000 + 1.25 * chars, 500_000), min(45_000 + 0.12 * chars, 90_000)
    )  # The whole-book jobs.
    minutes = ceil(((summaries + windows) / min(jobs, len(chapters)) + _LONGEST_CHAIN) / _TOKENS_PER_MINUTE)
    return Quote(preview, Estimate(round(total, 2), minutes))
