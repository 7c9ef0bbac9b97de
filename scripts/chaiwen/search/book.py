"""Searching one book: a rough look at all of it picks chapters, and a close look at those gives the hits.

The text has no index. Looking through it costs less than reading and checking it, which an index would need too.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from chaiwen.library.book import Book, Chapter
from chaiwen.search.chapter import Hit, hits_in
from chaiwen.search.codes import Offsets
from chaiwen.search.notes import read_notes
from chaiwen.search.people import people_of
from chaiwen.search.query import Request, terms_of
from chaiwen.search.scoring import PASSAGE, Counter, Counts, Scorer

_CHAPTERS_READ = 16
_HASTE = 0.15
"""When the first time is asked for, the tenth chapter counts three quarters and the thousandth a half."""


class _Blocks:
    """A text cut into even blocks. After each chapter's last comes one that counts nothing."""

    def __init__(self, count: Counter, text: str, starts: Offsets, ends: Offsets) -> None:
        sizes = -((starts - ends) // PASSAGE) + 1
        self._firsts = sizes.cumsum() - sizes
        edges = np.repeat(starts - self._firsts * PASSAGE, sizes) + np.arange(sizes.sum()) * PASSAGE
        edges[lasts := self._firsts + sizes - 1] = ends
        self.counts = count.between(text, np.append(edges, len(text)))
        self.counts[:, lasts] = 0

    @classmethod
    def of(cls, count: Counter, texts: Sequence[str]) -> "_Blocks":
        edges = np.cumsum([0, *map(len, texts)])
        return cls(count, "".join(texts), edges[:-1], edges[1:])

    def totals(self) -> Counts:
        totals: Counts = np.add.reduceat(self.counts, self._firsts, axis=1)
        return totals

    def best(self, score: Scorer) -> Counts:
        """For each chapter, the score of its best two neighbouring blocks."""
        pairs = self.counts.copy()
        pairs[:, :-1] += self.counts[:, 1:]
        scores = score(pairs)
        scores[self._firsts[1:] - 1] = 0
        best: Counts = np.maximum.reduceat(scores, self._firsts)
        return best


class Search:
    def __init__(self, book: Book, request: Request) -> None:
        self.book, self._request, self.notes = book, request, read_notes(book)
        terms = terms_of(request, people_of(self.notes))
        self._count = Counter(terms)
        text = _Blocks(self._count, book.whole_text, *np.array([(span.body, span.end) for span in book.spans]).T)
        self._score = Scorer(terms, text.counts)
        self._favour = 1 / (1 + request.wants_first * _HASTE * np.log1p(np.arange(len(book.chapters))))
        self.candidates = self._candidates(text)
        """The chapters that have what is asked for: in reading order for a listing, or else the likeliest first."""

    def _candidates(self, text: _Blocks) -> list[Chapter]:
        request, chapters = self._request, self.book.chapters
        noted = (self.notes.points,) if request.listing else (self.notes.points, self.notes.remarks)
        parts = [text, *(_Blocks.of(self._count, [lines.get(c.number, "") for c in chapters]) for lines in noted)]
        order = np.arange(len(chapters))
        if not request.listing:
            order = np.argsort(-sum(part.best(self._score) for part in parts) * self._favour, kind="stable")
        passes = self._score.passes(np.sum([part.totals() for part in parts], axis=0))
        passing = (chapters[position] for position in order[passes[order]].tolist())
        return [chapter for chapter in passing if request.chapters is None or chapter.number in request.chapters]

    def hits(self) -> list[Hit]:
        """A listing of words has one hit for each chapter, and a listing by filters alone has all."""
        request, close = self._request, (self.notes, self._count, self._score, not self._request.listing)
        found = filter(None, (hits_in(self.book, chapter, *close) for chapter in self.candidates))
        if request.listing:
            listed = (hits[:1] if request.query else sorted(hits, key=_start) for hits in found)
            return list(islice(chain.from_iterable(listed), request.top))
        best = chain.from_iterable(islice(found, max(_CHAPTERS_READ, request.top)))
        favour = {chapter.number: share for chapter, share in zip(self.book.chapters, self._favour, strict=True)}
        weighed = (replace(hit, score=hit.score * float(favour[hit.chapter.number])) for hit in best)
        return sorted(weighed, key=lambda hit: -hit.score)[: request.top]


def _start(hit: Hit) -> int:
    return next(iter(hit.paragraphs), 0)
