"""Stage 3, second step in a window: every point gets its unit, and the payoffs and threads are picked out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from chaiwen.evidence.address import Address
from chaiwen.stages.forms import Cited, Form, Name, PointId, Range, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import size, within
from chaiwen.stages.plot.units import WindowPlot, range_faults
from chaiwen.stages.story import Story, point_line
from chaiwen.stages.windows import span_label

MOST_OVERLAP = 0.35
SURE = "明确"
DOUBTFUL = "[低置信归入]"

Members = dict[Address, str]
"""A unit's points, each with how it came to belong there."""


class Assignment(Form):
    points: list[Range]
    doubtful: list[Range] = []


class Loop(Form):
    point: PointId
    size: Literal["小", "中", "大"]
    setup: Cited
    release: Cited
    reaction: Text
    hook: Text
    comparison: Text


class Trigger(Form):
    point: PointId
    event: Text
    emotion: Name
    peak: Text
    aftermath: Text
    hint: Text


class Information(Form):
    point: PointId
    content: Text
    method: Text
    function: Literal["立目标", "加压", "释放", "转场", "埋钩"]
    effect: Literal["加速", "减速", "蓄力", "爆发", "冷却"]


class Thread(Form):
    content: Text
    major: bool = True
    planted: PointId
    planting: Text
    recalled: list[PointId] = []
    repaid: PointId | None = None
    effect: Text


class Beats(Form):
    units: list[Assignment]
    """In the order of the window's units."""
    loops: list[Loop]
    triggers: list[Trigger]
    information: list[Information]
    threads: list[Thread] = []


@dataclass(frozen=True)
class Window:
    index: int
    story: Story
    plot: WindowPlot
    beats: Beats | None

    @cached_property
    def members(self) -> list[Members]:
        """A unit that the second step gave no points keeps all those of its chapters."""
        given = self.beats.units if self.beats else [None] * len(self.plot.units)
        found = []
        for draft, assignment in zip(self.plot.units, given, strict=True):
            spans = [(span, SURE) for span in (assignment and assignment.points) or draft.points]
            spans += [(span, DOUBTFUL) for span in assignment.doubtful] if assignment else []
            found.append({address: mark for span, mark in spans for address in self.story.between(*span)})
        return found


def beats_job(index: int, story: Story, plot: WindowPlot) -> Job[Beats]:
    def check(beats: Beats) -> Iterator[str]:
        if len(beats.units) != len(plot.units):
            yield f"units 应有 {len(plot.units)} 项，与剧情单元一一对应"
        pairs = zip(beats.units, plot.units, strict=False)
        yield from range_faults(story, (s for u, draft in pairs for s in (*(u.points or draft.points), *u.doubtful)))

    def review(beats: Beats) -> Iterator[str]:
        owners = Counter(address for members in Window(index, story, plot, beats).members for address in members)
        if (shared := sum(count > 1 for count in owners.values())) > MOST_OVERLAP * len(story.points):
            yield f"有 {shared} 个情节点同时属于几个单元，请把每个点分给它直接推动的那一个"

    def line(number: int) -> str:
        unit = plot.units[number - 1]
        chapters = "、".join(f"[{span.first.chapter}-{span.last.chapter}]" for span in unit.points)
        return f"{number}号 {unit.title} {chapters} 目标：{unit.goal} 转折：{unit.turn}"

    units = within(3_000, map(line, range(1, len(plot.units) + 1)))
    notes = within(8_000, (f"[{chapter.number}] {summary.formula.hook}" for chapter, summary in story.entries))
    points = within(57_500 - size([*units, *notes]), (point_line(*item) for item in story.points.items()))
    sections = {"剧情单元": units, "情节点": points, "各章的卡点与伏笔": notes}
    label = f"情节点归类（{span_label(story)}）"
    return form_job(f"beats-{index}", "3", label, Beats, sections, story.points, check, light=True, review=review)
