"""What the analysis adds to a book's text: plot points, names, and the remarks of the pages that cite a place.

Remarks are how a question in an analyst's words, such as 金手指的代价, finds a scene that uses none of them.
All are kept as lines of text, which can be searched without being parsed.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chaiwen.library.book import Book, Chapter
from chaiwen.search.cache import cached, stamp_of
from chaiwen.search.index import Index, indexed

INDEX = ".chaiwen/search-notes.npy"
_PAGES = ("", "章节", "剧情", "角色", "设定", "设定/世界观", "设定/势力")
_NOT_PAGES = ("_摘要.md", ".新版.md", "文风.md", "待裁定.md", "散落情节.md")


class Point(NamedTuple):
    number: str
    first: str
    last: str
    """The paragraphs, which are empty if the summary gives none."""
    kind: str
    tone: str
    people: str
    title: str
    event: str
    details: str

    @property
    def words(self) -> str:
        """What is searched: all but the numbers."""
        return f"|{'|'.join(self[3:])}"


class Remark(NamedTuple):
    chapter: str
    mark: str
    """P for points, ¶ for paragraphs."""
    first: str
    last: str
    words: str


def line_of(record: Point | Remark) -> str:
    return "".join(f"{' '.join(field.replace('|', '｜').split())}|" for field in record) + "\n"


def _fields(line: str) -> list[str]:
    return line.split("|")[:-1]


class Notes:
    def __init__(self, book: Book, index: Index) -> None:
        self.index, self._size = index, len(book.chapters)
        """Its texts are the points of each chapter, the remarks on each, the mentions and the cast."""
        self._positions = {chapter.number: position for position, chapter in enumerate(book.chapters)}
        self.summaries = int((np.diff(index.edges[: self._size + 1]) > 1).sum())
        self.mentions = index[2 * self._size].splitlines()
        """For each person in each chapter, the name and the aliases with 、 between them."""
        self.cast = index[2 * self._size + 1].splitlines()
        """The same for each row of the cast's table, after the person's tier."""

    def points_in(self, chapter: int) -> list[Point]:
        return [Point(*_fields(line)) for line in self.index[self._positions[chapter]].splitlines()]

    def remarks_in(self, chapter: int) -> list[Remark]:
        return [Remark(*_fields(line)) for line in self.index[self._size + self._positions[chapter]].splitlines()]


def _files(root: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for folder in _PAGES:
        for file in os.scandir(root / folder) if (root / folder).is_dir() else ():
            if file.name.endswith(".md") and not file.name.startswith(("_", ".")) and file.is_file():
                yield f"{folder}/{file.name}".lstrip("/"), file


def _parse(book: Book, summaries: dict[str, Chapter], name: str) -> str:
    """Its lines, then a form feed, then its names."""
    from chaiwen.search import parsing

    parts = parsing.summary(book, summaries[name].number) if name in summaries else parsing.page(book.root, name)
    return "\f".join(parts)


def _texts(book: Book, summaries: dict[str, Chapter], stamps: dict[str, str | None]) -> list[str]:
    points, remarks, mentions, cast = dict.fromkeys(summaries, ""), defaultdict(list), [], []
    for name, parsed in sorted(cached(book.root, stamps, partial(_parse, book, summaries)).items()):
        lines, _, names = parsed.rpartition("\f")
        if name not in summaries:
            cast.append(names)
            for line in lines.splitlines(keepends=True):
                remarks[line[: line.index("|")]].append(line)
        elif lines:
            points[name] = lines
            mentions.append(names)
    said = (remarks[str(chapter.number)] for chapter in book.chapters)
    return [*points.values(), *map("".join, (*said, mentions, cast))]


def read_notes(book: Book) -> Notes:
    summaries = {f"章节/第{chapter.number}章_摘要.md": chapter for chapter in book.chapters}
    stamps = {
        name: stamp_of(file, summaries[name].digest if name in summaries else "")
        for name, file in _files(book.root)
        if name in summaries or not name.endswith(_NOT_PAGES)
    }
    stamp = repr((list(summaries), stamps)) if all(stamps.values()) else None
    return Notes(book, indexed(book.root / INDEX, stamp, partial(_texts, book, summaries, stamps)))
