"""When hooks, payoffs and new people arrive, counted in characters from the start, since chapters differ in length."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile
from statistics import median

from chaiwen.compare.texts import Excerpt, Piece
from chaiwen.evidence.address import Address
from chaiwen.source.text import squeeze
from chaiwen.stages.analysis import Analysis
from chaiwen.stages.cast import UNRESOLVED
from chaiwen.stages.plot.pacing import UNNAMED

_QUOTED = 120
_NO_HOOK = "平收"


@dataclass(frozen=True)
class Beat:
    at: int
    """Characters from the start of the text."""
    label: str
    """A hook's type, a payoff's size or a person's name."""
    event: str
    place: Excerpt


@dataclass(frozen=True)
class Pace:
    """The beats lie within the opening `chars` characters. The first of a kind may lie beyond."""

    title: str
    chars: int
    first_hook: Beat | None
    first_payoff: Beat | None
    payoff_gap: int | None
    """The median."""
    longest_wait: int
    """For a payoff, from the start or to the end too."""
    hooks: Sequence[Beat]
    payoffs: Sequence[Beat]
    newcomers: Sequence[Beat]


class _Ruler:
    def __init__(self, analysis: Analysis, pieces: Sequence[Piece]) -> None:
        chapters, self._story = analysis.book.chapters, analysis.story
        self._pieces = {piece.chapter.number: piece for piece in pieces if piece.chapter}
        starts = accumulate((chapter.chars for chapter in chapters), initial=0)
        self.starts = {chapter.number: start for chapter, start in zip(chapters, starts, strict=False)}

    def beat(self, address: Address, label: str, closing: bool = False) -> Beat:
        """With `closing`, at the point's end. A point without paragraphs is placed by its number."""
        point, piece = self._story.points[address], self._pieces[address.chapter]
        start, texts = self.starts[address.chapter], [paragraph.text for paragraph in piece.paragraphs]
        if not point.span or not 1 <= point.span[0] <= point.span[1] <= len(texts):
            at = start + round((point.number - (not closing)) * self._story.chars_per_point[address.chapter])
            return Beat(at, label, point.gist, Excerpt(address.chapter, (0, 0), address.label, ""))
        first, last = point.span
        at = start + len(squeeze("".join(texts[: last if closing else first - 1])))
        text = "\n".join(texts[first - 1 : last])
        return Beat(at, label, point.gist, piece.excerpt(first, last, text[-_QUOTED:] if closing else text[:_QUOTED]))


def pace_of(analysis: Analysis, pieces: Sequence[Piece], reach: int) -> Pace | None:
    """Over the first `reach` characters. None until the plot is analysed."""
    if not (structure := analysis.structure):
        return None
    story, ruler = analysis.story, _Ruler(analysis, pieces)
    chars = min(reach, sum(chapter.chars for chapter in analysis.book.chapters))

    def placed(marks: Sequence[tuple[Address, str]], closing: bool = False) -> tuple[Beat | None, list[Beat]]:
        ordered = sorted(marks, key=lambda mark: story.rank(mark[0]))
        beats = (ruler.beat(address, label, closing) for address, label in ordered)
        first = ruler.beat(*ordered[0], closing) if ordered else None
        return first, list(takewhile(lambda beat: beat.at <= chars, beats))

    types = structure.pacing.hooks
    endings = [(Address(c.number, summary.points[-1].number), types[c.number]) for c, summary in story.entries]
    _, hooks = placed(endings, closing=True)
    ending, _ = placed([mark for mark in endings if mark[1] not in (UNNAMED, _NO_HOOK)][:1], closing=True)
    question, _ = placed([(address, "悬念") for address, point in story.points.items() if point.theme == "悬念"][:1])
    first_hook = min(filter(None, (ending, question)), key=lambda beat: beat.at, default=None)
    first_payoff, payoffs = placed([(loop.point, loop.size) for loop in structure.plot.loops.values()])
    _, newcomers = placed([(p.points[0], p.name) for p in analysis.cast if p.points and p.tier != UNRESOLVED])
    waits = [after - before for before, after in pairwise([0, *(beat.at for beat in payoffs), chars])]
    gap = round(median(waits[1:-1])) if waits[2:] else None
    title = analysis.book.title
    return Pace(title, chars, first_hook, first_payoff, gap, max(waits), hooks, payoffs, newcomers)
