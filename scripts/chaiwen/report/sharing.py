"""Taking the novel's words out of everything that is said about it."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chaiwen.evidence.wording import bare, folded

GAP = "〔略〕"
LONGEST_RUN = 11
"""More letters in a row than this, shared with the book, are a copy."""
LONGEST_NAME = 3
"""In quotation marks, more letters than this are a quote rather than a name or a term."""
_FENCED = re.compile(r"^[ \t>]*(`{3,}|~{3,}).*?(?:^[ \t>]*\1[`~]*[ \t\r]*$|\Z)", re.MULTILINE | re.DOTALL)
_QUOTED = re.compile(r"「(?:[^「」\n|]|「[^「」\n|]*」)*」|『[^『』\n|]*』|“[^“”\n|]*”|‘[^‘’\n|]*’|\"[^\"\n|]*\"")
_DIAGRAM = "```mermaid\n```"
"""The page never draws one, but says where to find it."""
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


def _runs(letters: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A hash of the run that starts at each letter."""
    hashes = np.zeros(max(0, len(letters) - LONGEST_RUN), np.uint64)
    for offset in range(LONGEST_RUN + 1):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += letters[offset : offset + len(hashes)]
    return hashes


def _without_copies(text: str, novel: str) -> str:
    letters, places = _letters(text)
    known, runs = np.sort(_runs(_letters(novel)[0])), _runs(letters)
    order = np.argsort(runs)  # Looking them up in order is several times faster.
    starts = order[known.searchsorted(runs[order], "right") > known.searchsorted(runs[order])]
    changes = np.zeros(len(text) + 1, np.int32)
    changes[places[starts]] += 1
    changes[places[starts + LONGEST_RUN] + 1] -= 1
    edges = np.flatnonzero(np.diff(changes.cumsum() > 0, prepend=False)).tolist()
    pieces = (text[start:end] for start, end in pairwise([0, *edges, len(text)]))
    return "".join(_NOT_LAYOUT.sub(GAP, piece) if index % 2 else piece for index, piece in enumerate(pieces))


def _without_quotes(text: str) -> str:
    """Every quotation goes, found in the book or not: a spliced or misremembered one is still the novel's."""

    def blank(quote: re.Match[str]) -> str:
        return quote[0] if len(bare(quote[0])) <= LONGEST_NAME else f"{quote[0][0]}{GAP}{quote[0][-1]}"

    def emptied(block: re.Match[str]) -> str:
        return _DIAGRAM if block[0].startswith("```mermaid") else GAP

    return _QUOTED.sub(blank, _FENCED.sub(emptied, text))


def _mapped(value: Any, change: Callable[[str], object]) -> Any:
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) and len(value) > LONGEST_NAME else value


def without_novel(data: dict[str, object], novel: str) -> dict[str, object]:
    """The same values, with every string cleared of excerpts, quotes and copied runs."""
    strings: list[str] = []
    _mapped(data, lambda text: strings.append(_without_quotes(text).replace(_APART, "")))
    joint = f"\n{_APART}\n"
    cleared = iter(_without_copies(joint.join(strings), novel.replace(_APART, "")).split(joint))
    return dict(_mapped(data, lambda _: next(cleared)))
