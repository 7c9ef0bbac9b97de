"""Stage 3: plot units gathered into storylines."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.stages.forms import Cited, Form, Name, Text, Title, form_job
from chaiwen.stages.framework import Framework, framework_lines
from chaiwen.stages.job import Job
from chaiwen.stages.plot import Plot


class Storyline(Form):
    title: Title
    type: Literal["主线", "感情线", "成长线", "复仇线", "夺宝线", "冲突线", "谜团线", "其他"]
    units: Annotated[list[Name], Field(min_length=1)]
    people: list[Name]
    themes: Annotated[list[Name], Field(max_length=3)]
    phases: Annotated[list[Cited], Field(min_length=1, max_length=8)]
    engine: Text
    trope: Text
    relation: Literal["并行", "交织", "依赖"]
    crossing: Text


class Doubt(Form):
    unit: Name
    problem: Text


class Storylines(Form):
    storylines: Annotated[list[Storyline], Field(min_length=1)]
    doubts: list[Doubt]


def storylines_job(framework: Framework | None, plot: Plot) -> Job[Storylines]:
    def check(answer: Storylines) -> Iterator[str]:
        named = [unit for line in answer.storylines for unit in line.units] + [doubt.unit for doubt in answer.doubts]
        known = {unit.id for unit in plot.units}
        yield from (f"没有编号为「{unit}」的剧情单元" for unit in named if unit not in known)

    sections = {
        "全书框架": framework_lines(framework),
        "剧情单元": plot.unit_lines(40_000, with_ids=True),
        "情节点": plot.story.point_lines(14_000),
    }
    return form_job("storylines", "3", "故事线", Storylines, sections, plot.story.points, check)
