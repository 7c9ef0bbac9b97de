"""A rough price and duration before anything is spent, from the chapter table and the author's settings.

`sizes.json` holds the tokens that made-up books of several lengths took, and a book is placed between them.
`python benchmarks/fit_quote.py` measures them again. A token is a character; thinking and retries are left out.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import ceil
from pathlib import Path

from chaiwen.engine.runner import Request, Usage
from chaiwen.engine.settings import Settings, served
from chaiwen.library.book import Book
from chaiwen.stages.job import PREVIEW_STAGES, STYLE_STAGES
from chaiwen.stages.story import golden, readable
from chaiwen.stages.summary.model import wanted_points

SIZES = Path(__file__).with_name("sizes.json")
Curve = Sequence[Sequence[int]]
"""Rows of figures, in the order of the first."""

_PER_CHAPTER = 1_000
"""A chapter costs about as much as this many characters more than it has."""
_POINTS_PER_SYNOPSIS = 5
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
    style: Estimate
    unpriced_models: list[str]


@cache
def _sizes() -> dict[str, dict[str, Curve]]:
    sizes: dict[str, dict[str, Curve]] = json.loads(SIZES.read_bytes())
    return sizes


def _along(curve: Curve, x: int) -> list[int]:
    """The other figures at `x`, on a straight line between its neighbours or on from the last two rows."""
    low, high = next((pair for pair in pairwise(curve) if x <= pair[1][0]), curve[-2:])
    share = max(0, (x - low[0]) / (high[0] - low[0]))
    return [max(0, round(a + share * (b - a))) for a, b in zip(low[1:], high[1:], strict=True)]


def extent(book: Book, stage: str) -> int:
    """The figure that a stage's tokens depend on. The later ones read plot points, and not the text."""
    if stage not in (*PREVIEW_STAGES, "2"):
        return sum(wanted_points(chapter.chars)[1] + _POINTS_PER_SYNOPSIS for chapter in readable(book))
    chapters = golden(book) if stage in PREVIEW_STAGES else readable(book)
    return sum(chapter.chars + _PER_CHAPTER for chapter in chapters)


def expected_usage(request: Request) -> Usage:
    curve = _sizes()["answers"].get(request.kind)
    written = _along(curve, min(len(request.packet), curve[-1][0]))[0] if curve else len(request.packet) // 2
    return Usage(read=len(request.prompt) + len(request.packet), written=written)


def _parts(book: Book, settings: Settings) -> Iterator[tuple[str, str, Usage]]:
    for name, curve in _sizes()["stages"].items():
        stage, model = name.split()
        x = min(extent(book, stage), curve[-1][0]) if stage in PREVIEW_STAGES else extent(book, stage)
        read, cache_read, cache_written, written = _along(curve, x)
        yield stage, settings.model(stage, model), Usage(model, read, cache_read, cache_written, written)


def quote(book: Book, settings: Settings) -> Quote:
    parts = list(_parts(book, settings))
    costs = [(stage, settings.price(stage, model).of(usage)) for stage, model, usage in parts]
    preview = sum(usd for stage, usd in costs if stage in PREVIEW_STAGES)
    written = sum(usage.written / settings.jobs(stage) for stage, _, usage in parts)
    return Quote(
        Estimate(round(preview, 2), 2),
        Estimate(round(sum(usd for _, usd in costs), 2), ceil((written + _LONGEST_CHAIN) / _TOKENS_PER_MINUTE)),
        Estimate(round(sum(usd for stage, usd in costs if stage in STYLE_STAGES), 2), 1),
        sorted({served(model) for stage, model, _ in parts if not settings.knows_price(stage, model)}),
    )
