"""Libraries that other tools made: which of the book's chapters each of their numbers means."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chaiwen.library.backup import FOLDER
from chaiwen.library.files import read_if_present
from chaiwen.library.shelf import PROGRESS, SYNOPSIS
from chaiwen.source.model import Section
from chaiwen.source.numerals import NUMERAL

_NOT_TITLE = re.compile(rf"^\W*第\s*{NUMERAL}\s*[章回节]|[\W_]")
_ROW = re.compile(r"^\|\s*第?\s*(\d{1,6})\s*章?\s*\|([^|\n]*)\|\s*(?:(\d{1,9})\s*\|(?=[^|\n]+\|))?", re.MULTILINE)
_HEADING = re.compile(r"^#{1,3}\s*第(\d{1,6})章(.*)", re.MULTILINE)


class _Claim(NamedTuple):
    number: int
    title: str
    line: int | None = None


def is_library(folder: Path) -> bool:
    return (folder / PROGRESS).is_file() or ((folder / FOLDER).is_dir() and (folder / "章节").is_dir())


def _claims(root: Path) -> Iterator[_Claim]:
    """The surest first: the index, the boundary table, the summaries' own headings, the list in 概要.md."""
    for row in csv.DictReader(read_if_present(root / "chapter_index.csv").splitlines()):
        number, line = (row.get(column) or "" for column in ("chapter", "start_line"))
        if number.isdecimal():
            yield _Claim(int(number), row.get("title") or "", int(line) if line.isdecimal() else None)
    table = read_if_present(root / PROGRESS).partition("## 章节边界")[2].partition("\n## ")[0]
    yield from (_Claim(int(row[1]), row[2], int(row[3]) if row[3] else None) for row in _ROW.finditer(table))
    for path in root.glob("章节/第*章_摘要.md"):
        if (found := _HEADING.search(read_if_present(path))) and path.name == f"第{found[1]}章_摘要.md":
            yield _Claim(int(found[1]), found[2])
    yield from (_Claim(int(row[1]), row[2]) for row in _ROW.finditer(read_if_present(root / SYNOPSIS)))


def given_numbers(root: Path, sections: Sequence[Section]) -> dict[int, int]:
    """The numbers that the library's files already use, by position in `sections`."""
    titles = [_NOT_TITLE.sub("", section.title) for section in sections]
    by_line = {section.start_line: position for position, section in enumerate(sections)}
    by_title = defaultdict(list)
    for index, title in enumerate(titles):
        by_title[title].append(index)
    positions: dict[int, int] = {}
    for claim in _claims(root):
        title, position = _NOT_TITLE.sub("", claim.title), by_line.get(claim.line or 0)
        if position is not None and (title in titles[position] or titles[position] in title):
            positions.setdefault(claim.number, position)
        elif title and len(by_title[title]) == 1:
            positions.setdefault(claim.number, by_title[title][0])
    return {position: number for number, position in reversed(positions.items())}
