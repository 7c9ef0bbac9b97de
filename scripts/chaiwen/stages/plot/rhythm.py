"""Stage 3: the book's pacing as a whole, how it stays fresh, and when the reader learns what."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from chaiwen.stages.forms import Cited, Form, Name, PointId, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.plot.beats import Thread
from chaiwen.stages.plot.framework import Framework, framework_lines
from chaiwen.stages.plot.pacing import Pacing
from chaiwen.stages.plot.whole import Plot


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


class Repeat(Form):
    name: Name
    skeleton: Text
    rounds: Annotated[list[Cited], Field(min_length=1)]
    fatigue: Text


class Rhythm(Form):
    curve: Cited
    escalation: Cited
    small_cycle: Text
    medium_cycle: Text
    large_cycle: Text
    repeats: list[Repeat] = []
    renewal: Text | None = None
    threads: SkipJsonSchema[list[Thread]] = []
    """Stored answers of release 0.1 hold the foreshadowing here."""
    events: Annotated[list[Event], Field(min_length=1, max_length=15)]
    shape: Text
    gaps: Text
    advice: Text


def rhythm_job(framework: Framework | None, plot: Plot) -> Job[Rhythm]:
    def review(rhythm: Rhythm) -> Iterator[str]:
        paths = Counter(frozenset(step.point for step in event.path) for event in rhythm.events if event.path[1:])
        if any(count > 1 for count in paths.values()):
            yield "有两件事的 path 完全相同：同一件事只登记一次"

    sections = {
        "全书框架": framework_lines(framework),
        "剧情": plot.overview_lines(),
        "爽点": plot.loop_lines(5_000),
        "程序的统计": Pacing(plot).lines(),
        "伏笔": plot.thread_lines(4_000),
        "情节点": plot.point_lines(30_000),
    }
    return form_job("rhythm", "3", "节奏", Rhythm, sections, plot.story.points, basis=plot.settled_basis, review=review)
