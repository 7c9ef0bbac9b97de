"""Stage 3: the book's pacing as a whole, its foreshadowing, and when the reader learns what."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.stages.forms import Cited, Form, PointId, Text, form_job
from chaiwen.stages.framework import Framework, framework_lines
from chaiwen.stages.job import Job
from chaiwen.stages.plot import Plot, span_of


class Thread(Form):
    content: Text
    planted: PointId
    planting: Text
    repaid: PointId | None = None
    effect: Text


class Disclosure(Form):
    kind: Literal["异常", "线索", "解释", "确认"]
    point: PointId


class Event(Form):
    time: Text
    fact: Text
    path: Annotated[list[Disclosure], Field(min_length=1)]
    reader: Text
    characters: Text
    shift: Text
    function: Literal["悬念", "误导", "反转", "共情", "期待"]


class Rhythm(Form):
    curve: Cited
    escalation: Cited
    small_cycle: Text
    medium_cycle: Text
    large_cycle: Text
    threads: list[Thread]
    events: Annotated[list[Event], Field(min_length=1, max_length=15)]
    shape: Text
    gaps: Text
    advice: Text


def rhythm_job(framework: Framework | None, plot: Plot) -> Job[Rhythm]:
    story = plot.story

    def check(rhythm: Rhythm) -> Iterator[str]:
        for thread in rhythm.threads:
            if thread.repaid and story.rank(thread.repaid) <= story.rank(thread.planted):
                yield f"伏笔「{thread.content[:15]}」的回收 {thread.repaid} 不在埋设 {thread.planted} 之后"

    sections = {
        "全书框架": framework_lines(framework),
        "剧情单元": plot.unit_lines(14_000),
        "爽点": plot.loop_lines(6_000),
        "最长的无爽点区间": [f"- {span_of(plot.longest_gap)}"] if plot.longest_gap else [],
        "情节点": story.point_lines(34_000),
    }
    return form_job("rhythm", "3", "节奏", Rhythm, sections, story.points, check)
