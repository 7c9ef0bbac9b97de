"""What counts as a line, a blank and a sentence end, and how text is measured."""

import hashlib
import re
from collections.abc import Sequence

BLANKS = " \t\n\u3000\xa0\x00\x1a\x1f\u1680\u202f\u205f\u2060\ufeff" + "".join(map(chr, range(0x2000, 0x200E)))
"""White space, with the invisible characters that web pages and joined files leave behind."""

STOPS = "。．！？!?…"
CLOSERS = "”’」』）)】》\"'"
SENTENCE_END = re.compile(rf"(?:[{STOPS}]|\.(?=\s))+[{CLOSERS}]*")

_BLOCK = 2**18
_LINE_ENDS = ("\r\n", "\r", "\x0b", "\x0c", "\x1c", "\x1d", "\x1e", "\x85", "\u2028", "\u2029")


def normalise(text: str) -> str:
    """The text without a byte order mark and with one kind of line end."""
    for line_end in _LINE_ENDS:
        if line_end[0] in text:  # Several times quicker than a replacement that finds nothing.
            text = text.replace(line_end, "\n")
    return text.lstrip("\ufeff")


def squeeze(text: str) -> str:
    return "".join(text.split())


def fingerprint(content: str | bytes, end: int | None = None) -> str:
    """Of the content, or of what comes before `end`."""
    if isinstance(content, bytes):
        return hashlib.sha256(content[:end]).hexdigest()[:24]
    digest, end = hashlib.sha256(), len(content) if end is None else end
    for start in range(0, end, _BLOCK):
        digest.update(content[start : min(start + _BLOCK, end)].encode("utf-16-le"))  # Much quicker than UTF-8.
    return digest.hexdigest()[:24]


class Lines:
    """Line numbers of offsets, counted on from the last one asked for."""

    def __init__(self, text: str) -> None:
        self._text, self._offset, self._line = text, 0, 1

    def at(self, offset: int) -> int:
        if offset < self._offset:
            self._offset, self._line = 0, 1
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = offset
        return self._line


def some(items: Sequence[str], most: int = 5) -> str:
    """The first few items, as a list in a message."""
    return "、".join(items[:most]) + (f" 等 {len(items)} 处" if len(items) > most else "")
