"""Checking summary files, against the source where they sit in a library."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.book import TABLE, open_book
from chaiwen.library.files import read_file
from chaiwen.stages.summary.checks import grep_faults, summary_faults
from chaiwen.stages.summary.document import FILE_NAME, read_document, summary_files


@dataclass(frozen=True)
class Verdict:
    file: str
    against_source: bool
    faults: Sequence[str]


def _expand(path: Path) -> list[Path]:
    """Windows shells leave wildcards to the program."""
    if path.is_file():
        return [path]
    found = summary_files(path) + summary_files(path / "章节") if path.is_dir() else sorted(path.parent.glob(path.name))
    if not found:
        raise InputError(f"在「{path}」找不到章节摘要。")
    return found


def check_files(paths: Sequence[Path]) -> Iterator[Verdict]:
    book_at = cache(open_book)
    for file in [file for path in paths for file in _expand(path)]:
        root, named, paragraphs = file.resolve().parent.parent, FILE_NAME.fullmatch(file.name), None
        if named and (root / TABLE).is_file():
            book = book_at(root)
            if all(chapter.number != int(named[1]) for chapter in book.chapters):
                yield Verdict(str(file), True, [f"这本书里没有第{named[1]}章"])
                continue
            paragraphs = book.paragraphs(book.chapter(int(named[1])))
        text = read_file(file)
        faults = dict.fromkeys([*summary_faults(read_document(text), paragraphs), *grep_faults(text)])
        yield Verdict(str(file), paragraphs is not None, list(faults))
