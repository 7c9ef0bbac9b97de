"""The author's chapter files."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chaiwen.ledger.decoding import surely_decoded
from chaiwen.ledger.home import Json, Refusal
from chaiwen.source.numerals import NUMERAL, value_of
from chaiwen.source.text import fingerprint, squeeze

FOLDER = "正文"
LONGEST = 36_000
"""Characters in a chapter, which must fit into one packet beside the ledger's part."""
_NUMBERING = 6
"""What a line's number adds to that."""
CHAPTER = re.compile(rf"第\s*({NUMERAL})\s*[章回]")


@dataclass(frozen=True)
class Prose:
    file: str
    text: str
    stamp: str | None = None
    """Of the file's bytes. While they are the same, there is no need to decode them."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.rstrip().split("\n")

    @property
    def hash(self) -> str:
        """Saving with another encoding, other line ends or other spacing is no edit."""
        return fingerprint(unicodedata.normalize("NFC", squeeze(self.text)))

    def stored(self) -> Json:
        return {"file": self.file, "hash": self.hash, "stamp": self.stamp, "text": self.text}


def manuscript(root: Path) -> Iterator[tuple[int | None, str]]:
    """Each document's chapter, if it is a text file whose name gives one, and its path from the project's root."""
    for parent, folders, names in os.walk(root / FOLDER):
        folders[:] = [name for name in folders if not name.startswith(".")]
        folder = Path(parent).relative_to(root).as_posix()
        for name in names:
            if is_text(name):
                yield value_of(title[1]) if (title := CHAPTER.match(name)) else None, f"{folder}/{name}"
            elif name.lower().endswith((".docx", ".doc", ".wps")) and not name.startswith("~$"):
                yield None, f"{folder}/{name}"


def is_text(name: str) -> bool:
    return name.lower().endswith((".md", ".txt")) and not name.startswith((".", "~$"))


def chapter_files(root: Path) -> dict[int, list[str]]:
    return by_chapter(manuscript(root))


def by_chapter(documents: Iterable[tuple[int | None, str]]) -> dict[int, list[str]]:
    """More than one means that the author must choose."""
    found = defaultdict(list)
    for chapter, file in documents:
        if chapter is not None:
            found[chapter].append(file)
    return dict(found)


def read_prose(root: Path, file: str) -> Prose:
    path = root / file
    if not path.is_file():
        raise Refusal("NOT_FOUND", f"找不到正文「{path}」。请检查路径。")
    text = surely_decoded(data := path.read_bytes(), file) if path.stat().st_size <= 10 * LONGEST else None
    if text is None or len(text) + _NUMBERING * sum(bool(line.strip()) for line in text.split("\n")) > LONGEST:
        raise Refusal("TOO_LONG", f"「{file}」超过了一章 {LONGEST} 字（连行号）的上限。请把它分成几章，每章一个文件。")
    if not text.strip():
        raise Refusal("EMPTY", f"「{file}」是空的。请先写好并保存这一章。")
    return Prose(file, text, fingerprint(data))


def choose(chapter: int, files: list[str]) -> str:
    if not files:
        raise Refusal("NOT_FOUND", f"{FOLDER}/ 里没有第{chapter}章。文件名应当形如 第{chapter:04}章-标题.md。")
    if files[1:]:
        raise Refusal(
            "AMBIGUOUS",
            f"第{chapter}章有几个文件：{'、'.join(sorted(files))}。请把不用的移出 {FOLDER}/（各卷的章号要连续编），"
            "或用 --chapter-file 指定一个。",
        )
    return files[0]


def find_prose(root: Path, chapter: int, file: Path | None = None) -> Prose:
    if file is None:
        return read_prose(root, choose(chapter, chapter_files(root).get(chapter, [])))
    if (title := CHAPTER.match(file.name)) and value_of(title[1]) != chapter:
        raise Refusal("WRONG_CHAPTER", f"「{file}」不是第{chapter}章的正文。请检查 --chapter 和 --chapter-file。")
    path, home = (root / file).resolve(), root.resolve()
    return read_prose(root, (path.relative_to(home) if path.is_relative_to(home) else path).as_posix())
