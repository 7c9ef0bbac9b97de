"""The draft and the books, in the one shape in which they are compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.evidence.address import Address, Span
from chaiwen.library.book import TABLE, Book, Chapter, Paragraph, open_book, text_digest
from chaiwen.library.files import legal_name
from chaiwen.library.intake import read_book
from chaiwen.library.numbering import numbered
from chaiwen.search.citations import Text
from chaiwen.source.draft import DRAFT
from chaiwen.source.paragraphs import paragraphs_of

LONGEST_DRAFT = 3_000_000


@dataclass(frozen=True)
class Excerpt:
    chapter: int | None
    """None for a draft's text outside its chapters."""
    paragraphs: tuple[int, int]
    address: str
    text: str


@dataclass(frozen=True, eq=False)
class Piece:
    """A chapter, or some text of a draft that is in none."""

    chapter: Chapter | None
    body: str

    @cached_property
    def paragraphs(self) -> Sequence[Paragraph]:
        return paragraphs_of(self.body)

    def excerpt(self, first: int, last: int, text: str) -> Excerpt:
        if not self.chapter:
            return Excerpt(None, (first, last), "章节之外", text)
        ends = (Address(self.chapter.number, 0, number) for number in (first, last))
        return Excerpt(self.chapter.number, (first, last), Span(*ends).label, text)


@dataclass(frozen=True)
class Draft:
    title: str
    pieces: Sequence[Piece]
    library: Book | None
    """Its own, if that holds this very text."""
    outdated: Path | None = None
    """Its own library, if that holds an earlier text."""

    def is_in(self, root: Path) -> bool:
        own = self.library.root if self.library else self.outdated
        return own is not None and own.samefile(root)

    @property
    def citable(self) -> Text:
        pieces = {piece.chapter.number: piece for piece in self.pieces if piece.chapter}
        return Text(lambda number: pieces[number].paragraphs, frozenset(pieces))


def pieces_of(book: Book) -> list[Piece]:
    text = book.whole_text
    return [Piece(c, text[span.body : span.end]) for c, span in zip(book.chapters, book.spans, strict=True)]


def _libraries(title: str, shelves: Iterable[Path]) -> list[Book]:
    roots = (shelf / legal_name(title) for shelf in (Path("拆文库"), *shelves))
    return [open_book(root) for root in roots if (root / TABLE).is_file()]


def read_draft(path: Path, encoding: str | None, shelves: Iterable[Path]) -> Draft:
    """`path` is anything that `scan` reads, or a library. A file's own library is looked for on the shelves."""
    book, outdated = None, None
    if (path / TABLE).is_file():
        book = open_book(path)
    else:
        source = read_book(path, encoding=encoding, pattern=DRAFT)
        own = _libraries(source.title, shelves)
        book = next((one for one in own if one.text_digest == text_digest(source.text)), None)
        outdated = own[0].root if own and not book else None
    if book:
        title, text, asides, pieces = book.title, book.whole_text, book.asides, pieces_of(book)
    else:
        title, text, asides, sections = source.title, source.text, source.outline.asides, source.outline.sections
        chapters = zip(numbered(sections, (), {}), sections, strict=True)
        pieces = [Piece(chapter, text[section.span.body : section.span.end]) for chapter, section in chapters]
    if len(text) > LONGEST_DRAFT:
        raise InputError(f"草稿超过了 {LONGEST_DRAFT // 10_000} 万字。请分成几份，一次比一份。")
    return Draft(title, [*pieces, *(Piece(None, text[aside.start : aside.end]) for aside in asides)], book, outdated)
