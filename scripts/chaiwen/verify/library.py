"""A whole library, file by file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.passages import Passages
from chaiwen.library.backup import FOLDER
from chaiwen.library.book import TABLE, Chapter, open_book
from chaiwen.library.files import read_file
from chaiwen.library.intake import read_book
from chaiwen.library.numbering import numbered
from chaiwen.library.older import given_numbers, is_library
from chaiwen.library.shelf import BESIDE, PROGRESS
from chaiwen.source.paragraphs import paragraphs_of
from chaiwen.stages.summary.document import FILE_NAME, read_document
from chaiwen.stages.summary.fields import names
from chaiwen.stages.witness import passages_of, witness_of
from chaiwen.verify.lines import Line, read_lines
from chaiwen.verify.page import PageCheck
from chaiwen.verify.references import defined_ids

_CHAPTER_FILE = re.compile(r"章节/第(\d{1,6})章_[^/]*")
_PROFILE = re.compile(r"角色/(?!角色关系|README)[^/]*")
_NOT_ABOUT_THE_BOOK = ("选题决策.md", "待裁定.md")


@dataclass(frozen=True)
class Entry:
    file: str
    line: int
    claim: str
    finding: Finding


def book_of(root: Path) -> tuple[Sequence[Chapter], Passages]:
    """Without a chapter table, the text is split in memory and numbered as the library's own files number it."""
    if (root / TABLE).is_file():
        book = open_book(root)
        return book.chapters, passages_of(book)
    if not is_library(root):
        raise InputError(f"「{root}」不像是一本书的拆文库。请指定 拆文库/书名 这一层目录。")
    if not (root / FOLDER).is_dir():
        raise InputError(f"「{root}」里没有原文，无从核对。请把小说文件放进它的 {FOLDER} 目录。")
    source = read_book(root / FOLDER)
    sections = source.outline.sections
    chapters = numbered(sections, (), given_numbers(root, sections))
    spans = {chapter.number: section.span for chapter, section in zip(chapters, sections, strict=True)}
    return chapters, Passages(list(spans), lambda n: paragraphs_of(source.text[spans[n].body : spans[n].end]))


def page_names(root: Path) -> list[str]:
    """Not the book itself, backups, working files or the author's own inputs."""
    paths = (path.relative_to(root) for path in root.rglob("*.md") if path.is_file())
    found = (p.as_posix() for p in paths if p.name == PROGRESS or not p.parts[0].startswith((".", "_", FOLDER)))
    pages = (name for name in found if not name.endswith((BESIDE, *_NOT_ABOUT_THE_BOOK)) and not name.startswith("_备"))
    return sorted(pages, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(6), name))


def _lines(name: str, text: str) -> list[Line]:
    return [line for line in read_lines(text) if name != PROGRESS or line.heading == "角色合并"]


def _title(lines: list[Line]) -> str:
    return next((re.sub(r"^.*[：:]|[（(\s].*", "", line.cells[0]) for line in lines if line.raw.startswith("# ")), "")


def verify_pages(table: Sequence[Chapter], book: Passages, pages: Mapping[str, str]) -> Iterator[Entry]:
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
        check = PageCheck(witness, ids, chars, chapters.get(name), summaries.get(name), subjects.get(name, ""))
        yield from (Entry(name, *found) for found in check.lines(others.get(name) or _lines(name, text)))


def verify(root: Path) -> Iterator[Entry]:
    book, pages = book_of(root), {}
    for name in page_names(root):
        try:
            pages[name] = read_file(root / name) if (root / name).stat().st_size else ""
        except InputError:
            yield Entry(name, 1, name, Finding("file", "not_found", name, "不是可以识别的文本，没有核对"))
    yield from verify_pages(*book, pages)
