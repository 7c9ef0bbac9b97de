"""Stage 3, a window of chapters at a time: plot units, payoffs and turning information, then the seams."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.evidence.address import chapter_range
from chaiwen.library.book import Chapter
from chaiwen.stages.forms import Cited, Form, Name, PointId, PointRange, Score, Text, Title, form_job
from chaiwen.stages.framework import Framework, framework_lines
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.story import Story, point_line
from chaiwen.stages.summary.model import wanted_points

WINDOW = 48_000
"""The expected size of a window's material, in characters."""
LEAST_ASSIGNED = 0.6
_NEAR = 2
"""A unit is at a border if it comes within this many chapters of it."""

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
    points: Annotated[list[PointRange], Field(min_length=1)]
    doubtful: list[PointRange]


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


class WindowPlot(Form):
    units: Annotated[list[UnitDraft], Field(min_length=1)]
    loops: list[Loop]
    triggers: list[Trigger]
    information: list[Information]


class Join(Form):
    left: int
    right: int
    unit: UnitText


class Seam(Form):
    joins: list[Join]


@dataclass(frozen=True)
class Window:
    story: Story
    plot: WindowPlot


def cut_windows(chapters: Sequence[Chapter], capacity: int) -> list[list[Chapter]]:
    """Borders depend on the source alone and are set from the front, so no new summary or chapter moves them."""
    windows: list[list[Chapter]] = []
    used = 0
    for chapter in chapters:
        cost = 250 + 55 * wanted_points(chapter.chars)[1]
        if not windows or used + cost > capacity or (used > capacity / 2 and chapter.volume != windows[-1][-1].volume):
            windows.append([])
            used = 0
        windows[-1].append(chapter)
        used += cost
    return windows


def span_label(story: Story) -> str:
    return chapter_range(story.entries[0][0].number, story.entries[-1][0].number)


def plot_job(index: int, framework: Framework | None, story: Story) -> Job[WindowPlot]:
    def check(plot: WindowPlot) -> Iterator[str]:
        spans = [span for unit in plot.units for span in (*unit.points, *unit.doubtful)]
        yield from (f"情节点范围 {a}-{b} 的首尾写反了" for a, b in spans if story.rank(a) > story.rank(b))
        assigned = {address for span in spans for address in story.between(*span)}
        if len(assigned) < LEAST_ASSIGNED * len(story.points):
            yield f"{len(story.points)} 个情节点里只有 {len(assigned)} 个归入了剧情单元"

    synopses = story.synopsis_lines(10_000)
    points = within(55_000 - sum(map(len, synopses)), (point_line(*item) for item in story.points.items()))
    sections = {"全书框架": framework_lines(framework), "各章概要": synopses, "情节点": points}
    return form_job(f"plot-{index}", "3", f"剧情（{span_label(story)}）", WindowPlot, sections, story.points, check)


def _at_border(window: Window, chapters: Sequence[int]) -> dict[int, UnitDraft]:
    numbered = enumerate(window.plot.units, 1)
    return {n: unit for n, unit in numbered if any(end.chapter in chapters for span in unit.points for end in span)}


def seam_job(index: int, left: Window | None, right: Window | None) -> Job[Seam] | None:
    """Asks whether a border cut a unit in two, unless every unit before it has ended."""
    if not left or not right:
        return None
    unfinished = {n: u for n, u in _at_border(left, list(left.story.chapters)[-_NEAR:]).items() if u.open}
    starting = _at_border(right, list(right.story.chapters)[:_NEAR])
    if not unfinished or not starting:
        return None

    def check(seam: Seam) -> Iterator[str]:
        lefts, rights = [join.left for join in seam.joins], [join.right for join in seam.joins]
        for side, chosen, offered in (("left", lefts, unfinished), ("right", rights, starting)):
            if len(set(chosen) & offered.keys()) != len(chosen):
                yield f"{side} 只能取 {sorted(offered)}，且每个只用一次"

    def lines(units: dict[int, UnitDraft]) -> list[str]:
        return within(12_000, (f"{n}号 {line}" for n, u in units.items() for line in u.lines(*UnitText.model_fields)))

    sections = {"前一段未完的单元": lines(unfinished), "后一段开头的单元": lines(starting)}
    citable = [*left.story.points, *right.story.points]
    return form_job(f"seam-{index}", "3", f"剧情衔接（{span_label(right.story)}）", Seam, sections, citable, check)
