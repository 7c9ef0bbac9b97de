"""A text as an array of numbers, so that ten million characters can be looked through at once."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from opencc import OpenCC

from chaiwen.evidence.names import VARIANTS
from chaiwen.source.text import BLANKS

Codes = NDArray[np.uint32]
Offsets = NDArray[np.intp]

_BLOCK = 2**16
_HAN = 0x3400, 0xA000
_LAST = 0x33480
"""Chinese characters end before this."""
_BLANK = 1


def codes_of(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def text_of(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le")


@cache
def folding() -> Codes:
    """By character, the one that stands for it whatever the script, the width and the case."""
    table = np.arange(_LAST + 1, dtype=np.uint32)
    table[ord("A") : ord("Z") + 1] += ord("a") - ord("A")
    table[ord("！") : ord("～") + 1] = table[ord("!") : ord("~") + 1]
    table[codes_of(VARIANTS[0])] = codes_of(VARIANTS[1])
    apart = OpenCC("t2s").convert("\n".join(text_of(np.arange(*_HAN, dtype=np.uint32))))
    table[slice(*_HAN)] = table[codes_of(apart)[::2]]
    return table.take(table).take(table)


def plain(text: str) -> str:
    """Folded, with every position as it was."""
    return text_of(folding().take(codes_of(text), mode="clip"))


class Finder:
    """Finds a few words, in either script and across line breaks. They are `plain` and hold no blanks."""

    def __init__(self, words: Sequence[str]) -> None:
        letters = {letter: code for code, letter in enumerate(dict.fromkeys("".join(words)), _BLANK + 1)}
        self._spellings = {word: [letters[letter] for letter in word] for word in words}
        table = np.zeros(_LAST + 1, np.uint16)
        table[codes_of("".join(letters))] = list(letters.values())
        table[codes_of(BLANKS)] = _BLANK
        self._table = table.take(folding())

    def _letters(self, text: str) -> tuple[Offsets, Offsets, NDArray[np.uint16]]:
        """Where the words' letters stand, where they would if the text had no blanks, and which they are."""
        found = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)], [np.zeros(0, np.uint16)]
        blanks_before = 0
        for start in range(0, len(text), _BLOCK):
            block = self._table.take(codes_of(text[start : start + _BLOCK]), mode="clip")
            at = np.flatnonzero(block >= _BLANK)
            codes = block.take(at)
            letters = np.flatnonzero(codes != _BLANK)
            found[0].append(offsets := at.take(letters) + start)
            found[1].append(offsets - (letters - np.arange(len(letters)) + blanks_before))
            found[2].append(codes.take(letters))
            blanks_before += len(at) - len(letters)
        return np.concatenate(found[0]), np.concatenate(found[1]), np.concatenate(found[2])

    def __call__(self, text: str) -> dict[str, Offsets]:
        """Where each word begins, in rising order."""
        offsets, ranks, codes = self._letters(text if self._spellings else "")
        openings = {first: np.flatnonzero(codes == first) for first in {s[0] for s in self._spellings.values()}}
        found = {}
        for word, spelling in self._spellings.items():
            at = openings[spelling[0]]
            at = at[: at.searchsorted(len(codes) - len(spelling), "right")]
            for step, code in enumerate(spelling[1:], 1):
                if not len(at):
                    break
                at = at[codes[at + step] == code]
                at = at[ranks[at + step] == ranks[at] + step]
            found[word] = offsets[at]
        return found
