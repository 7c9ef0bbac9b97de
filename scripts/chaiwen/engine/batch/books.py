"""Whether a folder is one book in many files, or many books."""

import re
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.older import is_library
from chaiwen.source.folder import files_in
from chaiwen.source.numerals import NUMERAL
from chaiwen.source.reading import read_source

_PART = re.compile(
    rf"第\s*{NUMERAL}\s*[章回话話节節卷部篇集册冊]|卷\s*{NUMERAL}|(?:^|[\W_])[上中下][卷部篇册冊]?(?:[\W_]|$)"
)


def _starts_a_book(path: Path) -> bool:
    try:
        sections = read_source(path).outline.sections
    except InputError:
        return False
    return len(sections) > 1 and next((s.author_number for s in sections if s.author_number), 1) == 1


def books_in(path: Path) -> list[Path]:
    """A folder holds many books if most of its entries start at chapter 1 and are not named as volumes."""
    if not path.is_dir() or is_library(path):
        return [path]
    libraries = sorted(entry for entry in path.iterdir() if is_library(entry))
    entries = list(dict.fromkeys(path / file.relative_to(path).parts[0] for file in files_in(path)[0]))
    entries = [entry for entry in entries if entry not in libraries]
    if libraries and not entries:
        return libraries
    parts = [entry for entry in entries if _PART.search(entry.stem)]
    whole = sum(map(_starts_a_book, set(entries).difference(parts)))
    if 2 * whole > len(entries):
        return entries
    if whole > 1 or (whole and any(map(_starts_a_book, parts))):
        raise InputError(
            f"看不出「{path}」是一本书还是几本书。是一本，请先用 scan 读入，再把它的拆文库交给 batch；"
            "是几本，请移走无关的文件，把同一本书的各卷放进同一个子文件夹。"
        )
    return [path]
