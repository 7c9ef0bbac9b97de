"""Stage 3's results side by side: the cross-references between them, and the files of `剧情/`."""

from collections.abc import Iterable
from dataclasses import dataclass

from chaiwen.evidence.address import Address, cited
from chaiwen.library.book import Book
from chaiwen.stages.emotion import Card, Emotion
from chaiwen.stages.framework import Framework
from chaiwen.stages.pages import Page, page
from chaiwen.stages.plot import Plot, Unit
from chaiwen.stages.rhythm import Rhythm
from chaiwen.stages.storylines import Storylines

LEAST_CONFIDENCE = 0.85
LEAST_COVERAGE = 0.85
REVIEW_COVERAGE = 0.95
MOST_OVERLAP = 0.35


@dataclass(frozen=True)
class QualityCheck:
    name: str
    result: str
    advice: str


@dataclass(frozen=True)
class Structure:
    """A part is None if its job was skipped."""

    framework: Framework | None
    plot: Plot
    storylines: Storylines | None
    rhythm: Rhythm | None
    emotion: Emotion | None

    def units(self, ids: Iterable[str]) -> list[Unit]:
        wanted = set(ids)
        return [unit for unit in self.plot.units if unit.id in wanted]

    def modules_in(self, units: Iterable[Unit]) -> list[str]:
        points = {address for unit in units for address in unit.points}
        modules = self.emotion.modules if self.emotion else {}
        return [module_id for module_id, card in modules.items() if points.intersection(card.addresses)]

    def modules_at(self, address: Address) -> list[str]:
        modules = self.emotion.modules if self.emotion else {}
        return [module_id for module_id, card in modules.items() if address in card.addresses]

    def beats_of(self, card: Card) -> list[str]:
        """The payoff loops and triggers that rest on the same points as the card."""
        points = set(card.addresses)
        loops = [key for key, loop in self.plot.loops.items() if points & {loop.point, *cited(loop.release)}]
        return loops + [key for key, trigger in self.plot.triggers.items() if trigger.point in points]

    @property
    def quality(self) -> list[QualityCheck]:
        plot = self.plot
        weak = [unit.text.title for unit in plot.units if unit.confidence < LEAST_CONFIDENCE]
        lowest = min(unit.confidence for unit in plot.units)
        informed = sum(bool(summary.expansions) for _, summary in plot.story.entries)
        coverage = ""
        if plot.coverage < LEAST_COVERAGE:
            coverage = "偏低，未归类的见 剧情/散落情节.md"
        elif plot.coverage > REVIEW_COVERAGE and len(plot.story.entries) >= 30:
            coverage = "偏高，请留意是否有不同的剧情被并在一起"
        return [
            QualityCheck("置信度", f"最低 {lowest:.2f}", f"待复核：{'、'.join(weak)}" if weak else ""),
            QualityCheck("覆盖率", f"{plot.coverage:.0%}", coverage),
            QualityCheck("重叠率", f"{plot.overlap:.0%}", "单元边界模糊" if plot.overlap > MOST_OVERLAP else ""),
            QualityCheck("关键信息覆盖", f"{informed}/{len(plot.story.entries)} 章", ""),
        ]


def structure_pages(book: Book, structure: Structure) -> dict[str, Page]:
    indexes = {
        "README.md": "plot_index",
        "散落情节.md": "strays",
        "故事线.md": structure.storylines and "storylines",
        "节奏.md": structure.rhythm and "rhythm",
        "情绪模块.md": structure.emotion and "emotion",
    }
    shared = {"book": book, "structure": structure, "plot": structure.plot, "least_confidence": LEAST_CONFIDENCE}
    pages = {f"剧情/{name}": page(template, **shared) for name, template in indexes.items() if template}
    return pages | {f"剧情/{unit.file}": page("unit", unit=unit, **shared) for unit in structure.plot.units}
