"""The books that a command line names."""

from collections.abc import Iterable
from pathlib import Path

from chaiwen.library.book import TABLE, Book, open_book


def open_books(folders: Iterable[Path]) -> list[Book]:
    """Each folder is one book's library, or holds several, as 拆文库 does."""
    roots: dict[Path, Path] = {}
    for folder in folders:
        inner = [] if (folder / TABLE).is_file() else sorted(table.parents[1] for table in folder.glob(f"*/{TABLE}"))
        roots |= {root.resolve(): root for root in inner or [folder]}
    return list(map(open_book, roots.values()))
