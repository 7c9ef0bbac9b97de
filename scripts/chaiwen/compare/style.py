"""The draft's style beside a book's. A difference is large if the book's own chapters seldom go so far."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median, pstdev

from chaiwen.compare.texts import Excerpt, Piece
from chaiwen.library.book import Paragraph
from chaiwen.stages.packets import spread
from chaiwen.stages.style_figures import measure

LENGTH = "每章字数"
_SHARES = ("短句占比", "长句占比", "对话占比")
_SENTENCES = ("平均句长", "短句占比", "长句占比", "每千字句号")
"""These say one thing in four ways."""
_SAMPLE, _SAMPLE_CHARS = 120, 1_000_000
_LEAST_DISTANCE, _LEAST_CHARS, _MOST = 2.0, 300, 4
_EXAMPLE = 120
_TYPED = (
    (re.compile(r"\.{3,}|。{3,}|[…⋯]+|·{3,}"), "……"),
    (re.compile(r"-{2,}|[—─―－]{2,}|—"), "——"),
    (re.compile(r"(?<=[^\x00-\x7f])\.(?!\d)"), "。"),
)
"""How people type marks that are counted in one spelling."""

Figures = dict[str, float]


@dataclass(frozen=True)
class Difference:
    book: str
    measure: str
    draft: float
    source: float
    distance: float
    """In standard deviations of the book's chapters."""
    draft_example: Excerpt | None
    source_example: Excerpt | None


def shown(name: str, value: float) -> str:
    return f"{value:.0%}" if name in _SHARES else f"{value:.0f}" if name == LENGTH else f"{value:.1f}"


def _retyped(paragraph: Paragraph) -> Paragraph:
    text = paragraph.text
    for typed, mark in _TYPED:
        text = typed.sub(mark, text)
    return paragraph if text == paragraph.text else replace(paragraph, text=text)


def _figures(chapters: Sequence[Sequence[Paragraph]]) -> Figures:
    found = measure(chapters)
    shares = dict(zip(_SHARES, (found.short, found.long, found.speech), strict=True))
    marks = {f"每千字{mark}": count for mark, count in found.marks.items()}
    return {"平均句长": found.sentence_length, "平均段长": found.paragraph_length} | shares | marks


class Style:
    """A long text is measured on chapters taken evenly from all of it."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        chapters = [piece for piece in pieces if piece.chapter and piece.chapter.chars]
        self.lengths = [piece.chapter.chars for piece in chapters if piece.chapter]
        self._pieces = spread(chapters, min(_SAMPLE, _SAMPLE_CHARS * len(chapters) // sum(self.lengths) + 1))
        self._chapters = [list(map(_retyped, piece.paragraphs)) for piece in self._pieces]
        self.figures = _figures(self._chapters) | {LENGTH: median(self.lengths)}

    def spreads(self) -> Figures:
        """Never below a tenth of the figure itself, nor below what a mark more or less in a chapter would make."""
        each = [_figures([chapter]) for chapter in self._chapters]
        found = {name: pstdev(one[name] for one in each) for name in each[0]} | {LENGTH: pstdev(self.lengths)}
        return {n: max(s, self.figures[n] / 10, 0.03 if n in _SHARES else 0.5) for n, s in found.items()}

    def stretches(self, chapters: int) -> Iterator[tuple[Excerpt, Figures]]:
        """Some chapters, cut into short runs of whole paragraphs."""
        for piece, retyped in spread(list(zip(self._pieces, self._chapters, strict=True)), chapters):
            run: list[Paragraph] = []
            for paragraph in piece.paragraphs:
                if run and not paragraph.continues and sum(len(p.text) for p in run) >= _EXAMPLE:
                    first, last = run[0].number, run[-1].number
                    text = "".join(("" if p.continues else "\n") + p.text for p in run).strip()
                    yield piece.excerpt(first, last, text), _figures([retyped[first - 1 : last]])
                    run = []
                run = [*run, paragraph] if paragraph.story else []


def _example(stretches: Sequence[tuple[Excerpt, Figures]], name: str, value: float) -> Excerpt | None:
    """The stretch that is most typical of the figure."""
    fitting = (stretch for stretch in stretches if name in stretch[1] and (stretch[1][name] or value < 1))
    best = min(fitting, key=lambda stretch: abs(stretch[1][name] - value), default=None)
    return best[0] if best else None


def differences(draft: Style, book: Style, title: str) -> list[Difference]:
    """The largest first. A draft in one piece may be part of a chapter or many, so its length is no difference."""
    distances = {name: abs(draft.figures[name] - book.figures[name]) / size for name, size in book.spreads().items()}
    if len(draft.lengths) == 1:
        del distances[LENGTH]
    large = [
        name for name in sorted(distances, key=lambda name: -distances[name]) if distances[name] >= _LEAST_DISTANCE
    ]
    retold = [name for name in _SENTENCES if name in large][1:]
    large = [name for name in large if name not in retold]
    if not large or sum(draft.lengths) < _LEAST_CHARS:
        return []
    ours, theirs = list(draft.stretches(8)), list(book.stretches(8))
    return [
        Difference(
            title,
            name,
            draft.figures[name],
            book.figures[name],
            round(distances[name], 1),
            _example(ours, name, draft.figures[name]),
            _example(theirs, name, book.figures[name]),
        )
        for name in large[:_MOST]
    ]
