"""Whether a download may take the place of the text that a library already holds."""

import re
from collections.abc import Sequence
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.backup import FOLDER, TEXT_NAMES
from chaiwen.library.book import Book, Chapter
from chaiwen.source.folder import files_in
from chaiwen.source.model import Source
from chaiwen.source.reading import read_path
from chaiwen.source.text import some, squeeze

_PHRASE = re.compile("[\u4e00-\u9fff]{7,9}")
_SAMPLES = 48
_ALIKE = 0.3
"""The share of sampled phrases, or of chapters, that two downloads of one book have in common at the least."""
_FEW = 0.05
"""The share of its chapters that a newer download may lack, since authors delete notices and sites lock chapters."""
_ELSEWHERE = "拆文库没有改动。如果确实要拆这个文件，请用 --out 另选一个文件夹。"


def phrases_of(text: str, start: int = 0) -> tuple[str, ...]:
    """Runs of characters from all through the text, which outlast changes of layout, punctuation and banners."""
    step = max(1, (len(text) - start) // _SAMPLES)
    found = (_PHRASE.search(text, at, at + max(step, 9)) for at in range(start, len(text), step))
    return tuple(match[0] for match in found if match)


def _recurs(phrases: Sequence[str], old_size: int, source: Source) -> bool:
    """A shorter text is held only to the phrases from as far as it could reach."""
    size = sum(section.chars for section in source.outline.sections)
    reach = phrases[: max(3, len(phrases) * size // max(old_size, 1))]
    return bool(reach) and sum(phrase in source.text for phrase in reach) >= len(reach) * _ALIKE


def _different(source: Source, root: Path) -> InputError:
    return InputError(
        f"「{root}」里已经有一本书，《{source.title}》的内容和它对不上。"
        f"连载更新请提供从第一章起的完整文件。{_ELSEWHERE}"
    )


def check_same_book(source: Source, book: Book) -> None:
    old = {chapter.digest for chapter in book.chapters if chapter.chars}
    new = {section.digest for section in source.outline.sections if section.chars}
    size = sum(chapter.chars for chapter in book.chapters)
    if len(old & new) < min(len(old), len(new)) * _ALIKE and not _recurs(book.phrases, size, source):
        raise _different(source, book.root)


def check_complete(book: Book, chapters: Sequence[Chapter]) -> None:
    """Refuse an older or broken download: one that lacks many chapters, or lacks some and brings nothing new."""
    lost = _lost(book, chapters)
    grown = sum(chapter.chars for chapter in chapters) >= sum(chapter.chars for chapter in book.chapters)
    known = {chapter.number for chapter in book.chapters}
    brings_more = grown or any(chapter.number not in known for chapter in chapters)
    if lost and not (brings_more and len(lost) <= max(1, len(book.chapters) * _FEW)):
        raise InputError(
            f"这个文件比拆文库里的《{book.title}》少了{_listed(lost)}，像是更早的或不完整的版本。{_ELSEWHERE}"
        )


def losses(book: Book, chapters: Sequence[Chapter]) -> tuple[str, ...]:
    """Warnings for what an accepted download lacks."""
    before = {chapter.number: chapter.chars for chapter in book.chapters}
    shrunk = [chapter for chapter in chapters if 0 < chapter.chars < before.get(chapter.number, 0) * 0.8]
    findings = {
        "新读入的原文里没有{}。它们不再参与分析，章号不会另作他用。": _lost(book, chapters),
        "{}比上次读入时短了不少，会按新的内容重新分析。请确认下载完整。": shrunk,
    }
    return tuple(message.format(_listed(rows)) for message, rows in findings.items() if rows)


def _lost(book: Book, chapters: Sequence[Chapter]) -> list[Chapter]:
    present = {chapter.number for chapter in chapters if chapter.chars}
    return [chapter for chapter in book.chapters if chapter.chars and chapter.number not in present]


def _listed(chapters: Sequence[Chapter]) -> str:
    return some([f"第{chapter.number}章" for chapter in chapters])


def check_against_folder(source: Source, root: Path) -> None:
    """The same two checks where there is no chapter table, as in a library that another tool made."""
    folder = root / FOLDER
    text = _text_in(folder)
    if text is None or text == source.text:
        return
    size = len(squeeze(text))
    if not _recurs(phrases_of(text), size, source):
        raise _different(source, root)
    if len(squeeze(source.text)) < size * (1 - _FEW) and not _recurs(phrases_of(text, len(text) * 19 // 20), 0, source):
        raise InputError(f"这个文件比「{folder}」里已有的原文短，像是更早的或不完整的版本。{_ELSEWHERE}")


def _text_in(folder: Path) -> str | None:
    """None if there is nothing to read. Text that cannot be decoded is not replaced unseen."""
    files, _ = files_in(folder)
    if not any(path.stat().st_size for path in files):
        return None
    try:
        return read_path(next((path for path in files if path.name in TEXT_NAMES), folder)).text
    except InputError as error:
        raise InputError(f"「{folder}」里已有的原文读不出来，无法确认是同一本书：{error}{_ELSEWHERE}") from None
