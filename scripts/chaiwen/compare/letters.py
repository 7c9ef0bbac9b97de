"""A text as its letters alone, folded, with the way back from a letter to its paragraph."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from chaiwen.compare.texts import Excerpt, Piece
from chaiwen.search.codes import Codes, Offsets, codes_of, folding


@cache
def _table() -> Codes:
    """Zero for punctuation and blanks."""
    table = folding()
    is_letter: NDArray[np.bool_] = np.strings.isalnum(table.view("U1"))
    return np.where(is_letter, table, 0).astype(np.uint32)


def letters_of(text: str) -> tuple[Codes, Offsets]:
    """The letters, and where each stands."""
    codes = _table().take(codes_of(text), mode="clip")
    offsets = np.flatnonzero(codes)
    return codes.take(offsets), offsets


class Letters:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        parts = [letters_of(piece.body)[0] for piece in pieces]
        self._pieces, self.codes = pieces, np.concatenate(parts)
        self._edges: list[int] = np.cumsum([0, *map(len, parts)]).tolist()
        self._layout = cache(self._laid_out)

    def piece_at(self, at: int) -> range:
        index = bisect_right(self._edges, at) - 1
        return range(self._edges[index], self._edges[index + 1])

    def borders_in(self, stretch: range) -> list[int]:
        """Where pieces begin inside the stretch, counted from its start."""
        inside = self._edges[bisect_right(self._edges, stretch.start) : bisect_right(self._edges, stretch.stop - 1)]
        return [edge - stretch.start for edge in inside]

    def _laid_out(self, index: int) -> tuple[str, Offsets, Offsets]:
        """A piece with a line for each paragraph, each letter's offset in that, and each letter's paragraph."""
        text = "\n".join(paragraph.text for paragraph in self._pieces[index].paragraphs)
        offsets = letters_of(text)[1]
        return text, offsets, np.flatnonzero(codes_of(text) == ord("\n")).searchsorted(offsets)

    def excerpt(self, stretch: range) -> Excerpt | None:
        """A stretch of one piece. None if most of it is a site's banner or an author's note."""
        index = bisect_right(self._edges, stretch.start) - 1
        piece, (text, offsets, owners) = self._pieces[index], self._layout(index)
        start, end = stretch.start - self._edges[index], stretch.stop - self._edges[index]
        numbers = owners[start:end].tolist()
        if 2 * sum(piece.paragraphs[number].story for number in numbers) < len(numbers):
            return None
        return piece.excerpt(numbers[0] + 1, numbers[-1] + 1, text[offsets[start] : offsets[end - 1] + 1])
