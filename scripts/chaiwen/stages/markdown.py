"""Keeping text from a book or a model as text inside Markdown."""

import html
import re
from functools import lru_cache

_MARKS = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
_GREPPED = re.compile(r"(?<=基调)：|(?<=主题)标(?=签)|^P(?=\d)|^原(?=文定位)")
"""Other tools count these with grep, so inside text they are written as character references."""
_ESCAPES = re.compile(r"\\([!-/:-@\[-`{-~])|&#\d{1,5};")
_CELL = re.compile(r"((?:\\.|[^|])*)(?:\||$)")


def one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


@lru_cache(maxsize=1024)
def escape(text: str) -> str:
    """One line that reads the same in a paragraph, a list item or a table cell."""
    text = _MARKS.sub(lambda found: f"\\{found[0]}", one_line(text))
    text = _LIST_NUMBER.sub(lambda found: f"{found[1]}\\{found[2]}", text)
    return _GREPPED.sub(lambda found: f"&#{ord(found[0])};", text)


def unescape(text: str) -> str:
    return (
        _ESCAPES.sub(lambda found: found[1] or html.unescape(found[0]), text) if "\\" in text or "&" in text else text
    )


def cells(line: str) -> list[str]:
    """The parts between unescaped bars, still escaped."""
    parts = [found[1] for found in _CELL.finditer(line)][:-1] if "\\" in line else line.split("|")
    return [part.strip() for part in parts]


def fenced(text: str) -> str:
    fence = "`" * max([2, *map(len, re.findall("`+", text))]) + "`"
    return f"{fence}\n{text}\n{fence}"


def unfenced(answer: str) -> str:
    """An answer without the code fence that models like to put around it."""
    answer = answer.strip().removeprefix("\ufeff")
    found = re.fullmatch(r"```\w*\s*\n(.*)\n\s*```", answer, re.DOTALL)
    return found[1].strip() if found else answer
