"""Stage 3's results side by side: the cross-references between them, and the files of `剧情/`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from chaiwen.evidence.address import Address, cited, cited_spans
from chaiwen.library.book import Book
from chaiwen.stages.cast import Person
from chaiwen.stages.pages import Page, page
from chaiwen.stages.plot.beats import MOST_OVERLAP, Thread
from chaiwen.stages.plot.emotion import Emotion
from chaiwen.stages.plot.framework import Framework
from chaiwen.stages.plot.freshness import phases, repeated_tags
from chaiwen.stages.plot.pacing import Pacing
from chaiwen.stages.plot.parts import Unit
from chaiwen.stages.plot.rhythm import Rhythm
from chaiwen.stages.plot.storylines import Storylines, units_named
from chaiwen.stages.plot.strays import FEW, LEAST_COVERAGE, clusters
from chaiwen.stages.plot.whole import Plot

VIEWS = {"storylines": "剧情/故事线.md", "rhythm": "剧情/节奏.md", "emotion": "剧情/情绪模块.md"}
"""By job, the file that it makes. Its field of `Structure` and its template have the job's name."""
LEAST_CONFIDENCE = 0.85
REVIEW_COVERAGE = 0.95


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

    @cached_property
    def pacing(self) -> Pacing:
        return Pacing(self.plot)

    @property
    def threads(self) -> Sequence[Thread]:
        return self.plot.threads or (self.rhythm.threads if self.rhythm else ())

    def units(self, names: Iterable[str]) -> list[Unit]:
        wanted = {unit for name in names for unit in units_named(self.plot, name)}
        return [unit for unit in self.plot.units if unit in wanted]

    @cached_property
    def _module_points(self) -> dict[str, set[Address]]:
        modules, between = self.emotion.modules if self.emotion else {}, self.plot.story.between
        return {
            key: {a for span in cited_spans(card.evidence) for a in between(*span)} for key, card in modules.items()
        }

    def modules_at(self, *addresses: Address) -> list[str]:
        return [key for key, points in self._module_points.items() if not points.isdisjoint(addresses)]

    def modules_in(self, units: Iterable[Unit]) -> list[str]:
        return self.modules_at(*(address for unit in units for address in unit.core))

    def beats_of(self, module_id: str) -> list[str]:
        """The payoff loops and triggers that rest on the same points as the module."""
        points = self._module_points[module_id]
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


def structure_pages(book: Book, structure: Structure, cast: Sequence[Person]) -> dict[str, Page]:
    plot = structure.plot
    indexes = {"剧情/README.md": "plot_index", "伏笔.md": "threads"}
    indexes |= {name: view for view, name in VIEWS.items() if getattr(structure, view)}
    shared = {"book": book, "structure": structure, "plot": plot, "least_confidence": LEAST_CONFIDENCE}
    pages = {name: page(template, **shared) for name, template in indexes.items()}
    pages["剧情/散落情节.md"] = page("strays", few=FEW, clusters=clusters(plot.story, plot.strays), **shared)
    pages["新鲜感.md"] = page("freshness", phases=phases(plot, cast), tags=repeated_tags(plot), **shared)
    return pages | {f"剧情/{unit.file}": page("unit", unit=unit, **shared) for unit in plot.units}
