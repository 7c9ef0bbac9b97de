"""A book as it was read, before a library numbers its chapters."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["chapter", "prologue", "extra"]
AsideKind = Literal["front", "contents", "volume", "duplicate", "notice", "back"]


@dataclass(frozen=True, slots=True)
class Paragraph:
    number: int
    """Counts from 1 within its chapter."""
    text: str
    """Verbatim, on one line, stripped, never empty and at most 300 characters."""
    story: bool
    """False for site banners and authors' notes."""
    continues: bool
    """True for the second and later pieces of a long paragraph that was divided."""


@dataclass(frozen=True, slots=True)
class Span:
    """Offsets in the book's text: the heading runs from `start` to `body`, and the body on to `end`."""

    start: int
    body: int
    end: int


@dataclass(frozen=True, slots=True)
class Row:
    """A chapter, a prologue or an extra, as the chapter table shows it."""

    author_number: int | None
    kind: Kind
    title: str
    """Without the 第N章 before it, so it may be empty."""
    volume: str
    start_line: int
    chars: int
    digest: str
    """Changes exactly when the chapter's paragraphs do."""


@dataclass(frozen=True, slots=True)
class Section(Row):
    span: Span


@dataclass(frozen=True, slots=True)
class Aside:
    """Text that belongs to no chapter. Sections and asides together cover the text exactly once."""

    kind: AsideKind
    start_line: int
    chars: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Outline:
    sections: tuple[Section, ...]
    asides: tuple[Aside, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Original:
    """One file as the author has it."""

    name: str
    """Relative, with forward slashes."""
    data: bytes


@dataclass(frozen=True, slots=True)
class Source:
    title: str
    text: str
    originals: tuple[Original, ...]
    outline: Outline
    path: Path | None
    """None for pasted text."""
    pattern: str | None
