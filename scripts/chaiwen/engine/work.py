"""One walk through a library's job graph."""

import asyncio
import gc
from contextlib import suppress

from chaiwen.engine.desk import Desk, Orders
from chaiwen.engine.graph import walk
from chaiwen.engine.pause import note_pause, pause_of
from chaiwen.engine.runner import Waiting
from chaiwen.engine.status import Status, status_of, write_progress
from chaiwen.engine.steps.chapters import summarise
from chaiwen.engine.tally import Tally
from chaiwen.errors import InputError
from chaiwen.library.book import Book, Chapter

_PROGRESS_EVERY = 5.0


def _check_numbering(book: Book) -> None:
    """A library with this file numbers its summaries by position. Under other numbers they would be misread."""
    shifted = any(chapter.number != position for position, chapter in enumerate(book.chapters, 1))
    if shifted and (book.root / "chapter_index.csv").exists():
        raise InputError(f"「{book.root}」是别的工具建的，章节编号和这里的不一致。请用 --out 另选一个目录。")


async def _keep_progress(desk: Desk) -> None:
    shown = 0, ""
    while True:
        await asyncio.sleep(_PROGRESS_EVERY)
        if (state := (len(desk.tally.latest), pause_of(desk.book.root))) != shown:
            write_progress(desk.book, desk.tally)
            shown = state


async def _walk(desk: Desk) -> None:
    keeping = asyncio.create_task(_keep_progress(desk)) if desk.orders.writes else None
    try:
        desk.tally.analysis = await walk(desk)
    except (OSError, InputError):
        # Every job in hand meets the same full disk or bad file, and the author needs to hear of it once.
        asyncio.get_running_loop().set_exception_handler(lambda loop, context: None)
        raise
    finally:
        if keeping:
            keeping.cancel()


def work(book: Book, orders: Orders) -> Tally:
    """If the orders allow writing, the caller holds the library's lock."""
    gc.set_threshold(100_000)  # The summaries are a great many small objects that all stay.
    _check_numbering(book)
    desk = Desk(book, orders)

    def note() -> None:
        if orders.writes:
            note_pause(book.root, "")
            write_progress(book, desk.tally)

    try:
        asyncio.run(_walk(desk))
    except KeyboardInterrupt:
        note()
        raise
    note()
    return desk.tally


def work_on_summary(book: Book, orders: Orders, chapter: Chapter) -> Tally:
    """One chapter's step, which waits for no other. What follows from it is left to the next whole walk."""
    desk = Desk(book, orders)
    with suppress(Waiting):
        asyncio.run(summarise(desk, chapter))
    return desk.tally


def refresh_progress(book: Book) -> Status:
    """Writes `_progress.md` from what is on disk, and no other page. The caller holds the library's lock."""
    write_progress(book, tally := work(book, Orders(writes=False)))
    return status_of(book, tally)
