"""Bring a book into its library."""

from pathlib import Path

from chaiwen.library.book import TABLE, Book, Chapter, table_of, text_digest
from chaiwen.library.files import write_atomic
from chaiwen.source.decoding import decode
from chaiwen.source.model import Original, Source
from chaiwen.source.outline import outline_of

__all__ = ["Source", "read_book", "take_in"]


def read_book(path: Path, *, encoding: str | None = None, pattern: str | None = None) -> Source:
    data = path.read_bytes()
    text = decode(data, path.name, encoding)
    return Source(path.stem, text, (Original(path.name, data),), outline_of(text, pattern))


def take_in(source: Source, root: Path) -> Book:
    outline = source.outline
    chapters = tuple(
        Chapter(n, s.author_number, s.kind, s.title, s.volume, s.start_line, s.chars, s.digest)
        for n, s in enumerate(outline.sections, 1)
    )
    spans = tuple(section.span for section in outline.sections)
    path = root / "原文" / "原文.txt"
    book = Book(root, source.title, path, text_digest(source.text), chapters, spans, outline.asides, outline.warnings)
    write_atomic(path, source.text)
    write_atomic(root / TABLE, table_of(book))
    return book
