"""The book that a library holds: its chapter table, and the text of each chapter."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.scope import stored_scope
from chaiwen.source.model import Aside, Paragraph, Row, Span
from chaiwen.source.text import fingerprint, normalise

__all__ = ["Book", "Chapter", "Paragraph", "open_book"]

FORMAT = 1
TABLE = ".chaiwen/book.json"


@dataclass(frozen=True, slots=True)
class Chapter(Row):
    number: int
    """The number in file names. Once given, it never changes."""


@dataclass(frozen=True)
class Book:
    root: Path
    title: str
    text_path: Path
    text_digest: str
    chapters: tuple[Chapter, ...]
    """In reading order."""
    spans: tuple[Span, ...]
    """Where each of `chapters` lies in the text."""
    asides: tuple[Aside, ...]
    """Front and back matter, contents pages, volume headings and duplicates."""
    warnings: tuple[str, ...]
    retired: tuple[Chapter, ...] = ()
    """Chapters that a later download lacked. Their numbers are given to no other chapter."""
    phrases: tuple[str, ...] = ()
    """Samples of the text, by which another download of this book is recognised."""
    pattern: str | None = None
    """The author's rule for headings, which later downloads are split by too."""
    copy_digest: str | None = None
    """The fingerprint of the text file when it was last made from originals that are stored."""

    def chapter(self, number: int) -> Chapter:
        return self.chapters[self._position(number)]

    def paragraphs(self, chapter: Chapter) -> tuple[Paragraph, ...]:
        from chaiwen.source.paragraphs import paragraphs_of

        span = self.spans[self._position(chapter.number)]
        return paragraphs_of(self.whole_text[span.body : span.end])

    def text(self, chapter: Chapter) -> str:
        """The heading and the body, as in the text file."""
        span = self.spans[self._position(chapter.number)]
        return self.whole_text[span.start : span.end]

    @cached_property
    def whole_text(self) -> str:
        advice = "请用 scan 重新读入这本书（原来的文件或改过的文本都可以），内容没变的章节不会重新分析。"
        try:
            text = self.text_path.read_bytes().decode("utf-8", "replace")
        except OSError:
            raise InputError(f"读不到原文「{self.text_path}」。{advice}") from None
        if text_digest(text) != self.text_digest and text_digest(text := normalise(text)) != self.text_digest:
            raise InputError(f"原文「{self.text_path}」被改动过，和章节表对不上了。{advice}")
        return text

    @cached_property
    def scope(self) -> tuple[int, int]:
        return stored_scope(self.root)

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {chapter.number: position for position, chapter in enumerate(self.chapters)}

    def _position(self, number: int) -> int:
        if number not in self._positions:
            known = f"第{min(self._positions)}章到第{max(self._positions)}章"
            raise InputError(f"《{self.title}》里没有第{number}章。章号从{known}，完整的章节表可以用 scan 查看。")
        return self._positions[number]


def text_digest(text: str) -> str:
    """Editors add and remove line ends at the end of a file, which moves no chapter."""
    end = len(text)
    while text.endswith("\n", 0, end):  # Stripping them would copy the book.
        end -= 1
    return fingerprint(text, end)


def _row(record: Chapter | Aside) -> dict[str, object]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def table_of(book: Book) -> str:
    table = {
        "format": FORMAT,
        "title": book.title,
        "text_path": book.text_path.relative_to(book.root).as_posix(),
        "text_digest": book.text_digest,
        "chapters": [_row(chapter) for chapter in book.chapters],
        "spans": [(span.start, span.body, span.end) for span in book.spans],
        "asides": [_row(aside) for aside in book.asides],
        "warnings": book.warnings,
        "retired": [_row(chapter) for chapter in book.retired],
        "phrases": book.phrases,
        "pattern": book.pattern,
        "copy_digest": book.copy_digest,
    }
    return json.dumps(table, ensure_ascii=False)


def open_book(root: Path) -> Book:
    path = root / TABLE
    if not path.is_file():
        raise InputError(f"「{root}」还不是一本书的拆文库。请先用 scan 或 analyze 读入原文。")
    try:
        table = json.loads(path.read_bytes())
        if table["format"] > FORMAT:
            raise InputError(f"「{root}」是更新版本的 chaiwen 建立的，当前版本读不了。请先升级 chaiwen。")
        return Book(
            root=root,
            title=table["title"],
            text_path=root / table["text_path"],
            text_digest=table["text_digest"],
            chapters=tuple(Chapter(**row) for row in table["chapters"]),
            spans=tuple(Span(*row) for row in table["spans"]),
            asides=tuple(Aside(**row) for row in table["asides"]),
            warnings=tuple(table["warnings"]),
            retired=tuple(Chapter(**row) for row in table["retired"]),
            phrases=tuple(table.get("phrases", ())),
            pattern=table.get("pattern"),
            copy_digest=table.get("copy_digest"),
        )
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"章节表「{path}」已损坏。请删除这个文件，再用 scan 重新读入原文。") from None
