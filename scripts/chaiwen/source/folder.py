"""The chapter files of a folder, in reading order."""

import os
import re
from pathlib import Path

from chaiwen.source import vocabulary as words
from chaiwen.source.documents import SUFFIXES
from chaiwen.source.numerals import HAN, NUMERAL, value_of

_LIBRARIES = {"拆文库", "原始", "__MACOSX"}
_CLUTTER = {"thumbs.db", "desktop.ini"}
_NUMBER = re.compile(rf"\d+|(?<![^\W_第卷篇外]){NUMERAL}(?![^\W_章回话話节節卷部篇集册冊{HAN}])")
_HALF = re.compile(r"(?:^|[\W_])([上中下])(?:[卷部篇册冊]|[\W_]|$)")
_PLACES = (
    (words.FRONT_MATTER.pattern + "$", -2),
    (words.PROLOGUE, -1),
    (words.ENDING, 1),
    ("番外|外[传傳]", 2),
    (words.EXTRA, 3),
)


def files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files that hold text, in order, and the others. Hidden files and libraries are passed over."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and name not in _LIBRARIES and not Path(parent, name, ".chaiwen").exists()
        ]
        found += (
            Path(parent, name) for name in names if not name.startswith((".", "~$")) and name.lower() not in _CLUTTER
        )
    found.sort(key=lambda path: [_order(name) for name in (*path.relative_to(folder).parent.parts, path.stem)])
    return [p for p in found if p.suffix.lower() in SUFFIXES], [p for p in found if p.suffix.lower() not in SUFFIXES]


def _order(name: str) -> tuple[int, list[int], int, str]:
    """2 before 10, 第二章 before 第十章, 上 before 下, and a prologue before them all."""
    place = next((place for pattern, place in _PLACES if re.match(pattern, name)), 0)
    numbers = [value_of(numeral) or 0 for numeral in _NUMBER.findall(name)]
    half = _HALF.search(name)
    return place, numbers, "上中下".index(half[1]) if half else 0, name
