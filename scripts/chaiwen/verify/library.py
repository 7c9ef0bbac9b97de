"""A whole library, file by file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.passages import Passages
from chaiwen.evidence.questions import Question
from chaiwen.library.backup import FOLDER
from chaiwen.library.book import TABLE, Book, Chapter, open_book, text_digest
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

__all__ = ["Asked", "Entry", "book_of", "page_names", "verify"]

_CHAPTER_FILE = re.compile(r"章节/第(\d{1,6})章_[^/]*")
_PROFILE = re.compile(r"角色/(?!角色关系|README)[^/]*")


@dataclass(frozen=True)
class Entry:
    file: str
    line: int
    claim: str
    finding: Finding


@dataclass(frozen=True)
class Asked:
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


def _title(lines: list[Line]) -> str:
    return next((re.sub(r"^.*[：:]|[（(\s].*", "", line.cells[0]) for line in lines if line.raw.startswith("# ")), "")


def verify_pages(
    table: Sequence[Chapter], book: Passages, pages: Mapping[str, str], asks: bool = False
) -> Iterator[Entry | Asked]:
    """`pages` holds each file's text by its name."""
    chapters = {name: int(found[1]) for name in pages if (found := _CHAPTER_FILE.fullmatch(name))}
    summaries = {name: read_document(pages[name]) for name in chapters if FILE_NAME.fullmatch(Path(name).name)}
    others = {name: _lines(name, text) for name, text in pages.items() if name not in summaries}
    subjects = {name: _title(lines) for name, lines in others.items() if _PROFILE.fullmatch(name)}
    aliases = [(who, names(line.cell("别名"))) for name, who in subjects.items() for line in others[name] if who]
    ranks = [line.cell("等级", "境界") for name in others if name.startswith("设定/") for line in others[name]]
    witness = witness_of(book, {chapters[n]: s for n, s in summaries.items()}, ranks, aliases)
    ids = {found for lines in others.values() for found in defined_ids(lines)}
    chars = {chapter.number: chapter.chars for chapter in table}
    for name, text in pages.items():
        if name in chapters and chapters[name] not in chars:
            label = f"第{chapters[name]}章"
            yield Entry(name, 1, name, Finding("address", "not_found", label, f"这本书没有{label}"))
            continue
        check = PageCheck(witness, ids, chars, chapters.get(name), summaries.get(name), subjects.get(name, ""), asks)
        for line, claim, came in check.lines(others.get(name) or _lines(name, text)):
            yield Asked(name, line, came) if isinstance(came, Question) else Entry(name, line, claim, came)


def verify(book: Book, passages: Passages, asks: bool = False) -> Iterator[Entry | Asked]:
    """With `asks`, also what a model could be asked."""
    root, pages = book.root, {}
    for name in page_names(root):
        try:
            pages[name] = read_file(root / name) if (root / name).stat().st_size else ""
        except InputError:
            yield Entry(name, 1, name, Finding("file", "not_found", name, "不是可以识别的文本，没有核对"))
    yield from verify_pages(book.chapters, passages, pages, asks)
