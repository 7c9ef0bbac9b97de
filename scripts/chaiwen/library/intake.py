"""Bring a book into its library, for the first time or as a newer download."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library import editions
from chaiwen.library.backup import FOLDER, TEXT_NAMES, holds, keep, write_verified
from chaiwen.library.book import TABLE, Book, open_book, table_of, text_digest
from chaiwen.library.files import legal_name
from chaiwen.library.numbering import numbered
from chaiwen.library.older import given_numbers
from chaiwen.source.model import Original, Source
from chaiwen.source.outline import outline_of
from chaiwen.source.reading import read_path, read_source, split
from chaiwen.source.text import fingerprint
from chaiwen.source.title import title_of

__all__ = ["Source", "default_root", "read_book", "take_in"]


def default_root(title: str) -> Path:
    return Path("拆文库", legal_name(title))


def read_book(
    path: Path, *, encoding: str | None = None, pattern: str | None = None, out: Path | None = None
) -> Source:
    """Read and split, writing nothing. `Path("-")` is text pasted on standard input. `out` is where it will go."""
    root = _library_around(path)
    if root is None:
        return _download(path, encoding, pattern, out)
    book = _existing(root)
    source = read_source(path, encoding, pattern or (book.pattern if book else None))
    return replace(source, title=book.title if book else root.name if source.title == FOLDER else source.title)


def _download(path: Path, encoding: str | None, pattern: str | None, out: Path | None) -> Source:
    """One whose chapters are not recognised is split by the pattern that its library remembers."""
    reading = read_path(path, encoding)
    try:
        return split(reading, path, pattern)
    except InputError:
        earlier = _existing(out or default_root(reading.title or title_of(reading.text, reading.name)))
        if pattern or not (earlier and earlier.pattern):
            raise
        return replace(split(reading, path, earlier.pattern), title=earlier.title)


def take_in(source: Source, root: Path) -> Book:
    """The caller holds the library's lock.

    Originals are stored first and the table last, so after a crash nothing is lost and the same call finishes the work.
    """
    old = _existing(root)
    if old and old.pattern and not source.pattern:
        with suppress(InputError):  # A download in a new layout has been split without the pattern.
            source = replace(source, outline=outline_of(source.text, old.pattern), pattern=old.pattern)
    own = source.path is not None and _library_around(source.path) == root.resolve()
    book = _next_book(source, root, old, own)
    data = source.text.encode("utf-8")
    originals = [original for original in source.originals if original.data != data]
    if originals:
        book = replace(book, copy_digest=fingerprint(data))
    for original in originals:
        keep(original, root)
    replaced = [path for path in {book.text_path, old.text_path if old else book.text_path} if path.is_file()]
    for path in replaced:
        if not holds(path, data):
            _keep_text(path, source, root, old)
    write_verified(book.text_path, data)
    write_verified(root / TABLE, table_of(book).encode("utf-8"))
    for path in set(replaced) - {book.text_path}:
        path.unlink()
    return book


def _next_book(source: Source, root: Path, old: Book | None, own: bool) -> Book:
    """The book as it will be, or a refusal."""
    outline = source.outline
    earlier = (*old.chapters, *old.retired) if old else ()
    chapters = numbered(outline.sections, earlier, {} if old else given_numbers(root, outline.sections))
    digest = text_digest(source.text)
    if old is None:
        editions.check_against_folder(source, root)
    elif old.text_digest != digest:
        editions.check_same_book(source, old)
        if not own:  # What the author deletes from the library's own text is meant.
            editions.check_complete(old, chapters)
    unchanged = old is not None and (old.text_digest, old.chapters) == (digest, chapters)
    numbers = {chapter.number for chapter in chapters}
    plain, pasted = (root / FOLDER / name for name in TEXT_NAMES)
    return Book(
        root=root,
        title=old.title if old else source.title,
        text_path=old.text_path if old and (own or unchanged) else plain if source.path else pasted,
        text_digest=digest,
        chapters=chapters,
        spans=tuple(section.span for section in outline.sections),
        asides=outline.asides,
        warnings=old.warnings
        if old and unchanged
        else outline.warnings + (editions.losses(old, chapters) if old else ()),
        retired=tuple(chapter for chapter in earlier if chapter.number not in numbers),
        phrases=editions.phrases_of(source.text, outline.sections[0].span.body),
        pattern=source.pattern,
        copy_digest=old.copy_digest if old else None,
    )


def _keep_text(path: Path, source: Source, root: Path, old: Book | None) -> None:
    """Keep a text file that is about to be replaced, unless a stored original already stands for it."""
    data = path.read_bytes()
    derived = old is not None and old.copy_digest == fingerprint(data)
    if not derived and all(original.data != data for original in source.originals):
        keep(Original(path.name, data), root)


def _existing(root: Path) -> Book | None:
    return open_book(root) if (root / TABLE).exists() else None


def _library_around(path: Path) -> Path | None:
    """The library whose own text this is."""
    path = path.resolve()
    folder = path.parent if path.name in TEXT_NAMES else path
    return folder.parent if folder.name == FOLDER else None
