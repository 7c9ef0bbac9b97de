"""A close look at one chapter. Its plot points and its runs of paragraphs compete as hits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chaiwen.evidence.address import Address, Span
from chaiwen.library.book import Chapter
from chaiwen.search.codes import Offsets
from chaiwen.search.index import PASSAGE
from chaiwen.search.notes import Point, Remark
from chaiwen.search.scoring import Counter, Counts, Scorer, damped
from chaiwen.source.paragraphs import paragraphs_of

_AROUND = 400
"""Characters on either side. A question's words are often spread over the scene in which the answer stands."""
_SCENE_SHARE = 0.4


@dataclass(frozen=True)
class Hit:
    book: str
    chapter: Chapter
    paragraphs: dict[int, str]
    """By number. Empty for a point whose summary gives no paragraphs."""
    point: Point | None
    score: float

    @property
    def label(self) -> str:
        number, numbers = self.chapter.number, list(self.paragraphs)
        if not numbers:
            return Address(number, int(self.point.number) if self.point else 0).label
        return Span(Address(number, 0, numbers[0]), Address(number, 0, numbers[-1])).label


def _runs(points: Sequence[Point], texts: Sequence[str], edges: Offsets) -> Offsets:
    """As slices of the paragraphs: those of each point, then a passage from each paragraph on."""
    spans = ((int(point.first or 1) - 1, int(point.last or 0)) for point in points)
    runs = [(first, last) if 0 <= first < last <= len(texts) else (0, 0) for first, last in spans]
    ends = np.minimum(edges.searchsorted(edges[:-1] + PASSAGE), len(texts)).tolist()
    return np.array(runs + [(at, end) for at, end in enumerate(ends) if texts[at]], np.intp).reshape(-1, 2)


def _shares(remarks: Sequence[Remark], points: Sequence[Point], runs: Offsets) -> Counts:
    """How much each remark is about each run. It is about points where there are any."""
    rows = np.array([(r.mark == "P", int(r.first), int(r.last)) for r in remarks], np.intp).reshape(-1, 3, 1)
    by_point, first, last = rows[:, 0], rows[:, 1], rows[:, 2]
    numbers = np.zeros(len(runs), np.intp)
    numbers[: len(points)] = [int(point.number) for point in points]
    overlaps = (first <= runs[:, 1]) & (runs[:, 0] < last) & ((numbers > 0) | (not points))
    about = np.where(by_point, (first <= numbers) & (numbers <= last), overlaps)
    shares: Counts = (about / np.maximum(about.sum(axis=1, keepdims=True), 1) ** 0.5).astype(np.float32)
    return shares


def _blended(score: Scorer, own: Counts, scene: Counts) -> Counts:
    return (1 - _SCENE_SHARE) * score(own) + _SCENE_SHARE * score(scene)


def hits_in(
    book: str, chapter: Chapter, body: str, points: list[Point], said: list[Remark], count: Counter, score: Scorer
) -> list[Hit]:
    """The best first. A point counts its own words, those of its paragraphs and the remarks on it.

    The title counts for one hit only, or it would fill the results. That is the best with it, or else the opening.
    """
    texts = [paragraph.text if paragraph.story else "" for paragraph in paragraphs_of(body)]
    edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
    wordings = [*texts, *(point.words for point in points), *(remark.words for remark in said)]
    runs = _runs(points, texts, edges)
    in_text, in_points, in_remarks = np.split(count.each(wordings), [len(texts), len(texts) + len(points)], axis=1)
    before = np.cumsum(np.pad(in_text, ((0, 0), (1, 0))), axis=1)
    starts, ends = edges[runs].T
    counts = damped(before[:, runs[:, 1]] - before[:, runs[:, 0]], ends - starts)
    counts[:, : len(points)] += in_points
    in_remarks[score.needed] = 0
    counts += in_remarks @ _shares(said, points, runs)

    middles = (starts + ends) // 2
    low, high = (edges[:-1].searchsorted(middles + reach) for reach in (-_AROUND, _AROUND))
    neighbours = (np.abs(middles[: len(points), None] - middles) < _AROUND) & (ends > 0)[: len(points), None]
    scene = (before[:, high] - before[:, low] + counts[:, : len(points)] @ neighbours) / 3
    if (title := count.in_titles([chapter.title])).any():
        titled = _blended(score, counts + title, scene + title) * score.passes(counts + title)
        best = np.argsort(-titled, kind="stable")[:1]
        counts[:, best] += title
        scene[:, best] += title
    scores = _blended(score, counts, scene)

    hits, taken = [], set[int]()
    order = np.argsort(-scores, kind="stable")
    for at in order[score.passes(counts)[order]].tolist():
        run, point = range(*runs[at]), points[at] if at < len(points) else None
        if taken.isdisjoint(run) or (point and not scores[at]):  # Filters alone list every point that passes.
            taken.update(run)
            paragraphs = {index + 1: texts[index] for index in run if texts[index]}
            hits.append(Hit(book, chapter, paragraphs, point, float(scores[at])))
    return hits
