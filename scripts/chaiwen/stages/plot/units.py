"""Stage 3, first step in a window: its plot units, judged from the synopses and the turning points."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.evidence.address import Span
from chaiwen.stages.forms import Cited, Form, Name, PointId, Range, Score, Text, Title, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.plot.framework import Framework, framework_lines
from chaiwen.stages.story import Story
from chaiwen.stages.summary.model import Point
from chaiwen.stages.windows import span_label

LEAST_ASSIGNED = 0.6
"""An answer that leaves out more than this has not read its window. Less is handled as stray points."""

UnitType = Literal[
    "主线", "爱情", "成长", "复仇", "寻宝", "悬疑", "战斗", "权谋", "修炼", "危机", "谜团", "日常", "其他"
]


class Axes(Form):
    progress: Score
    progress_reason: Cited
    emotion: Name
    intensity: Score
    trigger: Cited
    length: Annotated[int, Field(ge=1, le=3)]
    treatment: Text


class UnitText(Form):
    title: Title
    type: UnitType
    themes: Annotated[list[Name], Field(max_length=3)]
    tags: list[Name]
    summary: Cited
    goal: Cited
    obstacle: Text
    turn: Cited
    change: Text
    stakes: Text
    aftermath: Text
    open: bool
    information: Text
    need: Text
    trope: Text
    development: PointId | None = None
    climax: PointId | None = None
    ending: PointId | None = None
    axes: Axes


class UnitDraft(UnitText):
    points: Annotated[list[Range], Field(min_length=1)]
    """Its chapters. The second step narrows them to points."""


class WindowPlot(Form):
    units: Annotated[list[UnitDraft], Field(min_length=1)]


def range_faults(story: Story, spans: Iterable[Span]) -> Iterator[str]:
    assigned = set()
    for first, last in spans:
        if not (points := story.between(first, last)):
            yield f"范围 {first}-{last} 的首尾写反了"
        assigned.update(points)
    if len(assigned) < LEAST_ASSIGNED * len(story.points):
        yield f"{len(story.points)} 个情节点里只有 {len(assigned)} 个归入了剧情单元"


def _decisive(point: Point) -> bool:
    return point.kind in ("转折点", "解决") or point.tone in ("爽", "热血")


def plot_job(index: int, framework: Framework | None, story: Story) -> Job[WindowPlot]:
    def check(plot: WindowPlot) -> Iterator[str]:
        return range_faults(story, (span for unit in plot.units for span in unit.points))

    sections = {
        "全书框架": framework_lines(framework),
        "各章概要": story.synopsis_lines(10_000),
        "要紧的情节点": story.point_lines(9_000, preferred=_decisive),
    }
    return form_job(f"plot-{index}", "3", f"剧情（{span_label(story)}）", WindowPlot, sections, story.points, check)
