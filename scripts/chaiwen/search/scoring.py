"""Counting a request's terms in stretches of text, and BM25 over the counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chaiwen.search.codes import Finder, Offsets
from chaiwen.search.query import Term

Counts = NDArray[np.float32]
"""A row for each term, and a column for each stretch."""

PASSAGE = 160
"""The usual length of a hit, in characters."""
_SATURATION, _LENGTH_MATTERS = 0.7, 0.5


class Counter:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms, self._finder = terms, Finder([word for term in terms for word in term.words])

    def _offsets(self, text: str) -> list[Offsets]:
        found = self._finder(text)
        return [np.concatenate([found[word] for word in term.words]) for term in self._terms]

    def between(self, text: str, edges: Offsets) -> Counts:
        """In the stretches from each edge to the next."""
        counts = np.zeros((len(self._terms), len(edges) - 1), np.float32)
        for row, at in zip(counts, self._offsets(text), strict=True):
            row[:] = np.bincount(edges.searchsorted(at, "right"), minlength=len(edges) + 1)[1:-1]
        return counts

    def each(self, texts: Sequence[str]) -> Counts:
        return self.between("。".join(texts), np.cumsum([0, *(len(text) + 1 for text in texts)]))


def damped(counts: Counts, lengths: Offsets) -> Counts:
    """A long stretch has more of everything. A short one gains nothing by being short."""
    return (counts / (1 + _LENGTH_MATTERS * np.maximum(lengths / PASSAGE - 1, 0))).astype(np.float32)


class Scorer:
    """Scores run from 0 to 1, which is a stretch full of every term. So those of different books can be compared."""

    def __init__(self, terms: Sequence[Term], blocks: Counts) -> None:
        """`blocks` cover the book once."""
        having = np.count_nonzero(blocks, axis=1)
        weights = np.log((blocks.shape[1] + 2) / (having + 1)) * [term.weight for term in terms]
        self._weights = (weights / (weights.sum() or 1)).astype(np.float32)
        self._telling = [row for row, term in enumerate(terms) if term.telling]
        self.needed = [row for row, term in enumerate(terms) if term.needed]

    def __call__(self, counts: Counts) -> Counts:
        scores = np.zeros(counts.shape[1], np.float32)
        for weight, row in zip(self._weights, counts, strict=True):
            scores += weight * row / (row + _SATURATION)
        return scores

    def passes(self, counts: Counts) -> NDArray[np.bool_]:
        """Whether each stretch has all the needed terms, and one telling term if any is."""
        complete: NDArray[np.bool_] = (counts[self.needed] > 0).sum(axis=0) == len(self.needed)
        return complete & (counts[self._telling].sum(axis=0) > 0) if self._telling else complete
