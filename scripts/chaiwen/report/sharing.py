"""Taking the novel's words out of everything that is said about it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chaiwen.evidence.wording import folded

GAP = "〔原文略〕"
LONGEST_RUN = 11
"""More letters in a row than this, shared with the book, are a copy."""
LONGEST_NAME = 4
"""In quotation marks, more letters than this are a quote rather than a name or a term."""
_FENCED = re.compile(r"^[ \t>]*(`{3,}|~{3,}).*?(?:^[ \t>]*\1[`~]*[ \t\r]*$|\Z)", re.MULTILINE | re.DOTALL)
_QUOTED = re.compile(r"「[^「」\n|]*」|『[^『』\n|]*』|“[^“”\n|]*”|‘[^‘’\n|]*’|\"[^\"\n|]*\"")
_NOT_LAYOUT = re.compile(r"[^\s|*>][^\n|*>]*")
_APART = "ʬ"
"""A letter that no novel has. It keeps a run from reaching from one string into the next."""


def _letters(text: str) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """Each letter in one spelling, whatever the script and the punctuation around it, and where it stands."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    table = np.zeros(0x110000, np.uint64)
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        table[code] = ord(folded(chr(code))) * chr(code).isalpha()
    places = np.flatnonzero(letters := table[codes])
    return letters[places], places


def _runs(letters: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    """A hash of the run that starts at each letter."""
    hashes = np.zeros(max(0, len(letters) - length + 1), np.uint64)
    for offset in range(length):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += letters[offset : offset + len(hashes)]
    return hashes


def _copied(book: NDArray[np.uint64], letters: NDArray[np.uint64], length: int) -> NDArray[np.intp]:
    """The letters at which a run starts that the book has too."""
    known, runs = np.sort(_runs(book, length)), _runs(letters, length)
    order = np.argsort(runs)
    return np.sort(order[known.searchsorted(runs[order], "right") > known.searchsorted(runs[order])])


def _blanked(text: str, novel: str) -> str:
    (book, _), (letters, places) = _letters(novel), _letters(text)
    hidden, echoes = np.zeros(len(text) + 2, np.int32), np.zeros(len(text), np.bool_)
    starts = _copied(book, letters, LONGEST_RUN + 1)
    hidden[places[starts] + 1] += 1
    hidden[places[starts + LONGEST_RUN] + 2] -= 1
    hidden = (hidden.cumsum() > 0).astype(np.int32)
    echoes[places[_copied(book, letters, LONGEST_NAME + 1)]] = True
    for quote in _QUOTED.finditer(text):
        inside = places[places.searchsorted(quote.start()) : places.searchsorted(quote.end())]
        if echoes[inside[:-LONGEST_NAME]].any():
            hidden[quote.start() + 2 : quote.end()] = 1
    pieces, edges = [], [0, *np.flatnonzero(np.diff(hidden)).tolist(), len(text)]
    for index in range(len(edges) - 1):
        piece = text[edges[index] : edges[index + 1]]
        pieces.append(_NOT_LAYOUT.sub(GAP, piece) if index % 2 else piece)
    return "".join(pieces)


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) and len(value) > LONGEST_NAME else value


def without_novel(data: dict[str, object], novel: str) -> dict[str, object]:
    """The same values, with every string cleared of excerpts, quotes and copied runs."""
    strings: list[str] = []

    def collect(text: str) -> str:
        strings.append(_FENCED.sub(GAP, text).replace(_APART, ""))
        return text

    _mapped(data, collect)
    cleared: Iterator[str] = iter(
        _blanked(f"\n{_APART}\n".join(strings), novel.replace(_APART, "")).split(f"\n{_APART}\n")
    )
    return dict(_mapped(data, lambda _: next(cleared)))
