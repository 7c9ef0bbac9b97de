"""Verifying a long library on several cores. Each process reads the book for itself and takes every n-th page."""

import gc
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from chaiwen.evidence.passages import Passages
from chaiwen.library.book import Book
from chaiwen.stages.verdicts import stored_verdicts
from chaiwen.verify.library import book_of, verify
from chaiwen.verify.outcome import page_names
from chaiwen.verify.sorting import Sorter

PAGES_EACH = 100
"""Fewer do not repay the start of a process."""
_MOST = 4
"""Each holds its own index of the book."""


def _share(book: Book, passages: Passages, asks: bool, everything: bool, share: slice) -> Sorter:
    gc.set_threshold(100_000)  # The book is a great many small objects that all stay.
    verdicts = stored_verdicts(book.root)
    sorter = Sorter(by_model := asks or bool(verdicts), everything)
    sorter.take(verify(book, passages, by_model, share), verdicts, passages)
    return sorter


def _share_apart(root: Path, asks: bool, everything: bool, share: slice) -> Sorter:
    return _share(*book_of(root), asks, everything, share)


def verified(book: Book, passages: Passages, asks: bool, everything: bool) -> Sorter:
    """A model's stored verdicts are always used. With `asks`, what it has not read is gathered in any case."""
    count = max(1, min(os.cpu_count() or 1, _MOST, len(page_names(book.root)) // PAGES_EACH))
    own, *others = (slice(start, None, count) for start in range(count))
    if not others:
        return _share(book, passages, asks, everything, own)
    with ProcessPoolExecutor(len(others), get_context("spawn")) as pool:
        futures = [pool.submit(_share_apart, book.root, asks, everything, share) for share in others]
        sorter = _share(book, passages, asks, everything, own)
        for future in futures:
            sorter.join(future.result())
    return sorter
