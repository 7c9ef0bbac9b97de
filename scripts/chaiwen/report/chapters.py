"""What the page holds of each chapter: its summary, and for some chapters the figures of their style."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from chaiwen.evidence.wording import bare, folded
from chaiwen.library.book import Paragraph
from chaiwen.stages.packets import spread
from chaiwen.stages.style_figures import measure
from chaiwen.stages.summary.model import FORMULA_LABELS, Point, Summary

MOST_MEASURED = 60
_CLUE = 12


def _span(point: Point, paragraphs: Sequence[Paragraph]) -> tuple[int, int] | None:
    """Another tool's point has no paragraph numbers, but may have a quote that only one paragraph holds."""
    if point.span or not (clue := folded(bare(point.quote or point.locator))[:_CLUE]):
        return point.span
    found = [paragraph.number for paragraph in paragraphs if clue in folded(bare(paragraph.text))]
    return (found[0], found[0]) if len(found) == 1 else None


def notes(summary: Summary, paragraphs: Sequence[Paragraph]) -> dict[str, object]:
    """Points are rows, since a long book has tens of thousands. Their quotes are left to the text beside them."""
    return {
        "synopsis": summary.synopsis,
        "formula": [row for row in zip(FORMULA_LABELS, astuple(summary.formula), strict=True) if row[1]],
        "expansions": [(x.information, x.method, x.technique, x.effect, x.reuse) for x in summary.expansions],
        "points": [(p.number, p.title, p.event, p.kind, p.tone, _span(p, paragraphs)) for p in summary.points],
    }


def style_samples(text: Mapping[int, Sequence[Paragraph]]) -> list[dict[str, float]]:
    """Chapters at even steps through the book."""
    numbers = spread([number for number, paragraphs in text.items() if paragraphs], MOST_MEASURED)
    measured = ((number, vars(measure([text[number]]))) for number in numbers)
    shown = ("short", "medium", "long", "speech")
    return [{"number": number} | {name: round(100 * row[name], 1) for name in shown} for number, row in measured]
