"""One walk through a library's job graph."""

import asyncio
import time
from dataclasses import replace

from chaiwen.engine.desk import Desk, Orders
from chaiwen.engine.graph import walk
from chaiwen.engine.status import Status, status_of, write_progress
from chaiwen.engine.tally import Tally
from chaiwen.errors import InputError
from chaiwen.library.book import Book

_PROGRESS_EVERY = 5.0


def _check_numbering(book: Book) -> None:
    """A library with this file numbers its summaries by position. Under other numbers they would be misread."""
    shifted = any(chapter.number != position for position, chapter in enumerate(book.chapters, 1))
    if shifted and (book.root / "chapter_index.csv").exists():
        raise InputError(f"「{book.root}」是别的工具建的，章节编号和这里的不一致。请用 --out 另选一个目录。")


def work(book: Book, orders: Orders) -> Tally:
    """If the orders allow writing, the caller holds the library's lock."""
    _check_numbering(book)
    due = time.monotonic() + _PROGRESS_EVERY

    def note() -> None:
        nonlocal due
        if orders.writes:
            write_progress(book, desk.tally)
        due = time.monotonic() + _PROGRESS_EVERY

    def on_change(tally: Tally) -> None:
        orders.on_change(tally)
        if tally.latest and time.monotonic() > due:
            note()

    desk = Desk(book, replace(orders, on_change=on_change))

    try:
        desk.tally.analysis = asyncio.run(walk(desk))
    except KeyboardInterrupt:
        note()
        raise
    note()
    return desk.tally


def refresh_progress(book: Book) -> Status:
    """Writes `_progress.md` from what is on disk, and no other page. The caller holds the library's lock."""
    write_progress(book, tally := work(book, Orders(writes=False)))
    return status_of(book, tally)
