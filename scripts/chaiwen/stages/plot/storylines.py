"""Stage 3: plot units gathered into storylines."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from chaiwen.stages.forms import Cited, Form, Name, Text, Title, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.plot.framework import Framework, framework_lines
from chaiwen.stages.plot.parts import Unit
from chaiwen.stages.plot.whole import Plot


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


def units_named(plot: Plot, name: str) -> list[Unit]:
    """Those that `U3` or `U3-U9` means. Empty if there are no such units."""
    found = re.fullmatch(r"U(\d{1,5})(?:\s*-\s*U?(\d{1,5}))?", name)
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    return list(plot.units[first - 1 : last]) if 1 <= first <= last <= len(plot.units) else []


def storylines_job(framework: Framework | None, plot: Plot) -> Job[Storylines]:
    def check(answer: Storylines) -> Iterator[str]:
        named = [unit for line in answer.storylines for unit in line.units] + [doubt.unit for doubt in answer.doubts]
        yield from (f"没有编号为「{name}」的剧情单元" for name in named if not units_named(plot, name))

    def line(unit: Unit) -> str:
        return f"{unit.id} {f'{unit.text.title}（{unit.text.type}，{unit.span}）' if plot.reduced else unit.line}"

    sections = {
        "全书框架": framework_lines(framework),
        "大剧情": plot.overview_lines() if plot.reduced else [],
        "剧情单元": within(32_000, map(line, plot.units)),
        "伏笔": plot.thread_lines(2_000),
        "情节点": plot.point_lines(12_000),
    }
    return form_job("storylines", "3", "故事线", Storylines, sections, plot.story.points, check)
