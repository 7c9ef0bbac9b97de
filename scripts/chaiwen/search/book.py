"""Searching one book: a rough look at all of it picks chapters, and a close look at those gives the hits."""

from dataclasses import replace
from itertools import chain, islice

import numpy as np

from chaiwen.library.book import Book
from chaiwen.search.cache import stamp_of
from chaiwen.search.chapter import Hit, hits_in
from chaiwen.search.index import Index, indexed
from chaiwen.search.notes import read_notes
from chaiwen.search.people import people_of
from chaiwen.search.query import Request, terms_of
from chaiwen.search.scoring import Counter, Counts, Scorer

INDEX = ".chaiwen/search-text.npy"
_CHAPTERS_READ = 16
_AT_ONCE = 1024
"""Blocks that are scored together. Those of a long question then fit in the processor's cache."""
_HASTE = 0.15
"""When the first time is asked for, the tenth chapter counts three quarters and the thousandth a half."""


def read_text(book: Book) -> Index:
    """The body of each chapter. The text file is read, and held against the chapter table, only if either changed."""
    basis = f"{book.text_digest} {hash(book.spans)}"
    stamp = stamp_of(book.text_path, basis) if book.text_path.is_file() else None
    return indexed(book.root / INDEX, stamp, lambda: [book.whole_text[span.body : span.end] for span in book.spans])


class _Blocks:
    def __init__(self, count: Counter, index: Index) -> None:
        self.counts, self._firsts = count.in_blocks(index), index.edges[:-1]

    def totals(self) -> Counts:
        totals: Counts = np.add.reduceat(self.counts, self._firsts, axis=1)
        return totals

    def best(self, score: Scorer) -> Counts:
        """For each text, the score of its best two neighbouring blocks."""
        parts = (self.counts[:, at : at + _AT_ONCE + 1] for at in range(0, self.counts.shape[1], _AT_ONCE))
        scores = np.concatenate([*(score(part[:, :-1] + part[:, 1:]) for part in parts), np.zeros(1, np.float32)])
        scores[self._firsts[1:] - 1] = 0
        best: Counts = np.maximum.reduceat(scores, self._firsts)
        return best


class Search:
    def __init__(self, book: Book, request: Request) -> None:
        self.book, self._request, self.notes = book, request, read_notes(book)
        terms = terms_of(request, people_of(self.notes))
        self._count = Counter(terms)
        self._text = read_text(book)
        text = _Blocks(self._count, self._text)
        self._score = Scorer(terms, text.counts)
        self._favour = 1 / (1 + request.wants_first * _HASTE * np.log1p(np.arange(len(book.chapters))))
        self._positions = self._candidates(text)
        self.candidates = [book.chapters[position] for position in self._positions]
        """The chapters that have what is asked for: in reading order for a listing, or else the likeliest first."""

    def _candidates(self, text: _Blocks) -> list[int]:
        request, chapters, noted = self._request, self.book.chapters, _Blocks(self._count, self.notes.index)
        points, remarks = slice(len(chapters)), slice(len(chapters), 2 * len(chapters))
        titles, in_notes = self._count.in_titles([chapter.title for chapter in chapters]), noted.totals()
        order, totals = np.arange(len(chapters)), text.totals() + in_notes[:, points] + titles
        if not request.listing:
            totals += in_notes[:, remarks]
            best = noted.best(self._score)
            scores = text.best(self._score) + best[points] + best[remarks] + self._score(titles)
            order = np.argsort(-scores * self._favour, kind="stable")
        passing = order[self._score.passes(totals)[order]].tolist()
        return [at for at in passing if request.chapters is None or chapters[at].number in request.chapters]

    def _hits_at(self, at: int) -> list[Hit]:
        chapter = self.book.chapters[at]
        points = self.notes.points_in(chapter.number)
        remarks = [] if self._request.listing else self.notes.remarks_in(chapter.number)
        return hits_in(self.book.title, chapter, self._text[at], points, remarks, self._count, self._score)

    def hits(self) -> list[Hit]:
        """A listing of words has one hit for each chapter, and a listing by filters alone has all."""
        request, found = self._request, filter(None, map(self._hits_at, self._positions))
        if request.listing:
            listed = (hits[:1] if request.query else sorted(hits, key=_start) for hits in found)
            return list(islice(chain.from_iterable(listed), request.top))
        best = chain.from_iterable(islice(found, max(_CHAPTERS_READ, request.top)))
        favour = {chapter.number: share for chapter, share in zip(self.book.chapters, self._favour, strict=True)}
        weighed = (replace(hit, score=hit.score * float(favour[hit.chapter.number])) for hit in best)
        return sorted(weighed, key=lambda hit: -hit.score)[: request.top]


def _start(hit: Hit) -> int:
    return next(iter(hit.paragraphs), 0)
