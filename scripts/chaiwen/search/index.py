"""Texts with a list of places for each character, kept in a file of which a search reads only what it needs."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap
from numpy.typing import NDArray

from chaiwen.library.files import digest
from chaiwen.search.cache import FORMAT, refuse_newer
from chaiwen.search.codes import Codes, Offsets, codes_of, folding, text_of
from chaiwen.source.text import BLANKS

PASSAGE = 160
"""The usual length of a hit, in characters, and that of a block."""
_FILLER = "\f"
"""It is in no text and no query."""


class Index:
    """Each text fills whole blocks, and is followed by one that holds nothing."""

    def __init__(self, record: NDArray[np.void]) -> None:
        self._alphabet, self._starts = record["alphabet"], record["starts"]
        self._letters, self._places = record["letters"], record["places"]
        self.edges: Offsets = record["edges"]
        """The first block of each text, then the number of blocks."""

    def __getitem__(self, position: int) -> str:
        start, end = self.edges[position : position + 2] * PASSAGE
        return text_of(self._alphabet.take(self._letters[start:end])).rstrip(_FILLER)

    @cached_property
    def _folded(self) -> Codes:
        """The alphabet, with 0 for its blanks."""
        folded = folding().take(self._alphabet, mode="clip")
        folded[np.isin(self._alphabet, codes_of(BLANKS))] = 0
        return folded

    def _lists(self, letter: str) -> Iterator[Codes]:
        yield self._places[:0]
        for form in np.flatnonzero(self._folded == ord(letter)):
            yield self._places[self._starts[form] : self._starts[form + 1]]

    def _beside(self, at: Offsets, step: int) -> tuple[Offsets, Codes]:
        """Where the next letters in that direction are, and which."""
        at = at + step
        letters = self._folded.take(self._letters.take(at))
        blank = np.flatnonzero(letters == 0)
        for _ in range(PASSAGE):
            if not len(blank):
                break
            at[blank] += step
            letters[blank] = self._folded.take(self._letters.take(at[blank]))
            blank = blank[letters[blank] == 0]
        return at, letters

    def blocks(self, word: str) -> Offsets:
        """The block in which each use of a `plain` word begins. The look starts from its rarest letter."""
        lists = [list(self._lists(letter)) for letter in word]
        rarest = min(range(len(word)), key=lambda index: sum(map(len, lists[index])))
        found = at = np.concatenate(lists[rarest], dtype=np.intp)
        for step, rest in ((1, word[rarest + 1 :]), (-1, word[:rarest][::-1])):
            at = found
            for letter in rest:
                at, letters = self._beside(at, step)
                right = np.flatnonzero(letters == ord(letter))
                found, at = found.take(right), at.take(right)
        return at // PASSAGE


def _spelt(texts: Sequence[str], sizes: Sequence[int]) -> tuple[Codes, NDArray[np.unsignedinteger]]:
    """The characters that occur, and the texts as numbers into those, which take half the room."""
    filled = [text.ljust(size * PASSAGE, _FILLER) for text, size in zip(texts, sizes, strict=True)]
    used = np.zeros(sys.maxunicode + 1, bool)
    for text in filled:
        used.put(codes_of(text), True)
    alphabet = np.flatnonzero(used).astype(np.uint32)
    numbers = (used.cumsum() - 1).astype(np.min_scalar_type(len(alphabet)))
    return alphabet, np.concatenate([numbers.take(codes_of(text)) for text in filled])


def _record(texts: Sequence[str], stamp: str) -> NDArray[np.void]:
    sizes = [-(-len(text) // PASSAGE) + 1 for text in texts]
    alphabet, letters = _spelt(texts, sizes)
    keys = np.left_shift(letters, 32, dtype=np.uint64)
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()  # By letter and then by place, in half the time of `argsort`.
    fields = {
        "format": np.array(FORMAT),
        "stamp": np.array(stamp),
        "edges": np.cumsum([0, *sizes]),
        "alphabet": alphabet,
        "starts": keys.searchsorted(np.arange(len(alphabet) + 1, dtype=np.uint64) << 32),
        "places": keys.astype(np.uint32),
        "letters": letters,
    }
    layout = np.dtype([(name, array.dtype, array.shape) for name, array in fields.items()], align=True)
    return np.array(tuple(fields.values()), layout)


def _save(path: Path, record: NDArray[np.void]) -> None:
    """Searches run side by side, and during an analysis. One that finds another writing leaves it to that one."""
    from filelock import FileLock

    with FileLock(path.with_suffix(".lock"), timeout=0):
        with (draft := path.with_suffix(".tmp")).open("wb") as file:
            np.save(file, record)
            os.fsync(file.fileno())
        draft.replace(path)


def indexed(path: Path, stamp: str | None, texts: Callable[[], Sequence[str]]) -> Index:
    """The index in that file if it has this stamp, or else a new one. Failing to read or write it costs only time."""
    with suppress(OSError, ValueError, IndexError):
        record = np.asarray(open_memmap(path, "r"))
        refuse_newer(version := int(record["format"]), path)
        if stamp and version == FORMAT and str(record["stamp"]) == digest(stamp):
            return Index(record)
        del record  # Windows does not replace a file that is mapped.
    record = _record(texts(), digest(stamp or ""))
    if stamp:
        with suppress(OSError):
            _save(path, record)
    return Index(record)
