"""Pacing as code counts it: how chapters end, how far apart the payoffs are, and where there are none."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median

from chaiwen.evidence.names import simplified
from chaiwen.library.book import Chapter
from chaiwen.stages.plot.whole import Plot
from chaiwen.stages.summary.model import HOOKS, Summary
from chaiwen.stages.windows import span_of

UNNAMED = "其他"
_HOOK = re.compile("|".join(HOOKS))
_SHORTEST_DRY = 3


def hook_type(summary: Summary) -> str:
    """The first listed type in the words that open the chapter's 卡点."""
    opening = re.split("[：:，,；;。]", summary.formula.hook.removeprefix("结尾卡点").lstrip("：: "))[0][:10]
    return found[0] if (found := _HOOK.search(simplified(opening))) else UNNAMED


@dataclass(frozen=True)
class DryStretch:
    chapters: Sequence[Chapter]
    hooks: Sequence[tuple[str, int]]
    """How its chapters end, the commonest first."""
    triggers: int

    @property
    def span(self) -> str:
        return span_of(self.chapters)


@dataclass(frozen=True)
class Pacing:
    plot: Plot

    @cached_property
    def hooks(self) -> Mapping[int, str]:
        """By chapter number, in reading order."""
        return {chapter.number: hook_type(summary) for chapter, summary in self.plot.story.entries}

    @property
    def hook_counts(self) -> list[tuple[str, int]]:
        return Counter(self.hooks.values()).most_common()

    @property
    def longest_hook_run(self) -> tuple[str, list[int]]:
        runs = ((hook, list(numbers)) for hook, numbers in groupby(self.hooks, self.hooks.__getitem__))
        return max(runs, key=lambda run: 0 if run[0] == UNNAMED else len(run[1]))

    def climaxes(self, sizes: str = "小中大") -> list[int]:
        """The chapters with a payoff of one of these sizes."""
        return list(dict.fromkeys(loop.point.chapter for loop in self.plot.loops.values() if loop.size in sizes))

    def _positions(self, sizes: str = "小中大") -> list[int]:
        paid = set(self.climaxes(sizes))
        return [position for position, number in enumerate(self.hooks) if number in paid]

    def gaps(self, sizes: str = "小中大") -> list[int]:
        """The chapters from each payoff to the next."""
        return [after - before for before, after in pairwise(self._positions(sizes))]

    def usual_gap(self, sizes: str = "小中大") -> float | None:
        return median(gaps) if (gaps := self.gaps(sizes)) else None

    @cached_property
    def dry(self) -> list[DryStretch]:
        """Runs without a payoff that are long for this book: twice its usual gap, and three chapters or more."""
        chapters, least = list(self.plot.story.chapters.values()), max(_SHORTEST_DRY, 2 * (self.usual_gap() or 0))
        triggers = Counter(trigger.point.chapter for trigger in self.plot.triggers.values())
        runs = (chapters[before + 1 : after] for before, after in pairwise([-1, *self._positions(), len(chapters)]))
        return [
            DryStretch(
                run, Counter(self.hooks[c.number] for c in run).most_common(), sum(triggers[c.number] for c in run)
            )
            for run in runs
            if len(run) >= least
        ]

    def driest(self, count: int) -> list[DryStretch]:
        """The longest, in reading order."""
        longest = sorted(self.dry, key=lambda stretch: -len(stretch.chapters))[:count]
        return [stretch for stretch in self.dry if stretch in longest]

    def lines(self) -> list[str]:
        hooks = "，".join(f"{hook} {count} 章" for hook, count in self.hook_counts)
        dry = "、".join(stretch.span for stretch in self.driest(8)) or "无"
        return [f"- 章尾钩子：{hooks}", f"- 明显缺少爽点的区间：{dry}"]
