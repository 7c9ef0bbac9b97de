"""A whole library, file by file."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from chaiwen.errors import InputError
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.passages import Passages
from chaiwen.evidence.questions import Question
from chaiwen.evidence.witness import Witness
from chaiwen.library.backup import FOLDER
from chaiwen.library.book import TABLE, Book, open_book, text_digest
from chaiwen.library.files import read_file
from chaiwen.library.intake import read_book
from chaiwen.library.numbering import numbered
from chaiwen.library.older import given_numbers, is_library
from chaiwen.library.shelf import PROGRESS
from chaiwen.source.paragraphs import paragraphs_of
from chaiwen.stages.summary.document import FILE_NAME, read_document
from chaiwen.stages.summary.fields import names
from chaiwen.stages.witness import passages_of, witness_of
from chaiwen.verify.lines import Line, read_lines
from chaiwen.verify.outcome import page_names
from chaiwen.verify.page import PageCheck
from chaiwen.verify.references import defined_ids

_CHAPTER_FILE = re.compile(r"章节/第(\d{1,6})章_[^/]*")
_ALL = slice(None)
_PROFILE = re.compile(r"角色/(?!角色关系|README)[^/]*")


class Entry(NamedTuple):
    file: str
    line: int
    claim: str
    finding: Finding


class Asked(NamedTuple):
    file: str
    line: int
    question: Question


def book_of(root: Path) -> tuple[Book, Passages]:
    """Without a chapter table, the text is split in memory and numbered as the library's own files number it."""
    if (root / TABLE).is_file():
        book = open_book(root)
        return book, passages_of(book)
    if not is_library(root):
        raise InputError(f"「{root}」不像是一本书的拆文库。请指定 拆文库/书名 这一层目录。")
    if not (root / FOLDER).is_dir():
        raise InputError(f"「{root}」里没有原文，无从核对。请把小说文件放进它的 {FOLDER} 目录。")
    source = read_book(root / FOLDER)
    sections = source.outline.sections
    chapters = numbered(sections, (), given_numbers(root, sections))
    spans = {chapter.number: section.span for chapter, section in zip(chapters, sections, strict=True)}
    book = Book(
        root, source.title, root / FOLDER, text_digest(source.text), tuple(chapters), (*spans.values(),), (), ()
    )
    return book, Passages(list(spans), lambda n: paragraphs_of(source.text[spans[n].body : spans[n].end]))


def _lines(name: str, text: str) -> list[Line]:
    return [line for line in read_lines(text) if name != PROGRESS or line.heading == "角色合并"]


def _subject(name: str, lines: list[Line]) -> str:
    titles = (line.cells[0] for line in lines if line.raw.startswith("# "))
    return re.sub(r"^.*[：:]|[（(\s].*", "", next(titles, "")) if _PROFILE.fullmatch(name) else ""


def _text(path: Path) -> str | None:
    try:
        return read_file(path) if path.stat().st_size else ""
    except InputError:
        return None


def _chapter(name: str) -> int | None:
    return int(found[1]) if (found := _CHAPTER_FILE.fullmatch(name)) else None


def _is_summary(name: str) -> bool:
    return _chapter(name) is not None and bool(FILE_NAME.fullmatch(name.rpartition("/")[2]))


def _known(root: Path, passages: Passages, pages: Sequence[str]) -> tuple[Witness, set[str]]:
    """What each page is held against: the book with its people, ranks and plot points, and the library's ids."""
    aliases, ranks, ids = list[tuple[str, Sequence[str]]](), list[str](), set[str]()
    for name in filterfalse(_is_summary, pages):
        lines = _lines(name, _text(root / name) or "")
        ids.update(defined_ids(lines))
        if who := _subject(name, lines):
            aliases += [(who, names(line.cell("别名"))) for line in lines]
        if name.startswith("设定/"):
            ranks += [line.cell("等级", "境界") for line in lines]
    summaries = ((_chapter(name) or 0, read_document(_text(root / name) or "")) for name in filter(_is_summary, pages))
    return witness_of(passages, summaries, ranks, aliases), ids


def verify(book: Book, passages: Passages, asks: bool = False, share: slice = _ALL) -> Iterator[Entry | Asked]:
    """With `asks`, also what a model could be asked. Pages are read twice and never held."""
    pages, chars = page_names(book.root), {chapter.number: chapter.chars for chapter in book.chapters}
    witness, ids = _known(book.root, passages, pages)
    for name in pages[share]:
        if (text := _text(book.root / name)) is None:
            yield Entry(name, 1, name, Finding("file", "not_found", name, "不是可以识别的文本，没有核对"))
        elif (chapter := _chapter(name)) is not None and chapter not in chars:
            yield Entry(name, 1, name, Finding("address", "not_found", f"第{chapter}章", f"这本书没有第{chapter}章"))
        else:
            lines, summary = _lines(name, text), read_document(text) if _is_summary(name) else None
            check = PageCheck(witness, ids, chars, chapter, summary, _subject(name, lines), asks)
            for line, claim, came in check.lines(lines):
                yield Asked(name, line, came) if isinstance(came, Question) else Entry(name, line, claim, came)
