"""The range of chapters that the author wants analysed for now. It holds until they give another."""

import re
import sys
import unicodedata
from collections.abc import Collection
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.files import STATE, read_state, write_state

WHOLE = 0, sys.maxsize
_RANGE = re.compile(r"第?(\d{0,6})章?(?:([-~–—至到]+)第?(\d{0,6})章?)?")


def _path(root: Path) -> Path:
    return root / STATE / "scope.json"


def stored_scope(root: Path) -> tuple[int, int]:
    stored = read_state(_path(root))
    return (stored["first"], stored["last"]) if stored else WHOLE


def typed_range(text: str) -> tuple[int, int] | None:
    """The first and last chapter of `12`, `1-30`, `100-` or `全部`, as people type them."""
    typed = "".join(unicodedata.normalize("NFKC", text).split())
    if typed.lower() in ("all", "全部", "全书"):
        return WHOLE
    if not (found := _RANGE.fullmatch(typed)) or not (found[1] or found[3]):
        return None
    first = int(found[1] or 0)
    last = int(found[3] or WHOLE[1]) if found[2] else first
    return (first, last) if first <= last else None


def parse_scope(text: str) -> tuple[int, int]:
    """A lone number could be that chapter or so many. From chapter 1 means from the start, a prologue included."""
    if not (found := typed_range(text)) or found[0] == found[1]:
        raise InputError(f"看不懂章节范围「{text}」。请写成 1-100、101-（到结尾）或 全部。")
    return (found[0] if found[0] > 1 else 0), found[1]


def set_scope(root: Path, scope: tuple[int, int], numbers: Collection[int]) -> None:
    first, last = scope
    if not any(first <= number <= last for number in numbers):
        raise InputError(f"这个范围里一章也没有。这本书的章号是 {min(numbers)}-{max(numbers)}。")
    write_state(_path(root), {"first": first, "last": last})
