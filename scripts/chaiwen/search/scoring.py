"""Counting a request's terms in stretches of text, and BM25 over the counts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chaiwen.search.codes import Finder, Offsets
from chaiwen.search.index import PASSAGE, Index
from chaiwen.search.query import Term

Counts = NDArray[np.float32]
"""A row for each term, and a column for each stretch."""

_SATURATION, _LENGTH_MATTERS = 0.7, 0.5


class Counter:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._terms, self._finder = terms, Finder([word for term in terms for word in term.words])

    def in_blocks(self, index: Index) -> Counts:
        counts = np.zeros((len(self._terms), index.edges[-1]), np.float32)
        for row, term in zip(counts, self._terms, strict=True):
            row[:] = np.bincount(np.concatenate(list(map(index.blocks, term.words))), minlength=len(row))
        return counts

    def each(self, texts: Sequence[str]) -> Counts:
        found, ends = self._finder("。".join(texts)), np.cumsum([len(text) + 1 for text in texts])
        lists = [found[word] for term in self._terms for word in term.words]
        rows = np.repeat([row for row, term in enumerate(self._terms) for _ in term.words], list(map(len, lists)))
        counts = np.zeros((len(self._terms), len(texts)), np.float32)
        np.add.at(counts, (rows, ends.searchsorted(np.concatenate(lists), "right")), 1)
        return counts

    def in_titles(self, titles: Sequence[str]) -> Counts:
        """A title can answer a query, but no filter: `--person` asks who is in the hit itself."""
        counts = self.each(titles)
        counts[[not term.weight for term in self._terms]] = 0
        return counts


def damped(counts: Counts, lengths: Offsets) -> Counts:
    """A long stretch has more of everything. A short one gains nothing by being short."""
    return (counts / (1 + _LENGTH_MATTERS * np.maximum(lengths / PASSAGE - 1, 0))).astype(np.float32)


class Scorer:
    """Scores run from 0 to 1, which is a stretch full of every term. So those of different books can be compared."""

    def __init__(self, terms: Sequence[Term], blocks: Counts) -> None:
        """`blocks` cover the book once."""
        having = np.array([np.count_nonzero(row > 0) for row in blocks])
        weights = np.log((blocks.shape[1] + 2) / (having + 1)) * [term.weight for term in terms]
        self._weights = (weights / (weights.sum() or 1)).astype(np.float32)[:, None]
        self._telling = [row for row, term in enumerate(terms) if term.telling]
        self.needed = [row for row, term in enumerate(terms) if term.needed]

    def __call__(self, counts: Counts) -> Counts:
        scores: Counts = (self._weights * counts / (counts + _SATURATION)).sum(axis=0)
        return scores

    def passes(self, counts: Counts) -> NDArray[np.bool_]:
        """Whether each stretch has all the needed terms, and one telling term if any is."""
        complete: NDArray[np.bool_] = (counts[self.needed] > 0).sum(axis=0) == len(self.needed)
        return complete & (counts[self._telling].sum(axis=0) > 0) if self._telling else complete
