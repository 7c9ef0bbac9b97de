"""Stage 3 on a long book: units are gathered into arcs, and arcs into larger ones, until one packet holds them all."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from chaiwen.stages.forms import Form, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.plot.framework import Framework, framework_lines
from chaiwen.stages.plot.parts import Arc, ArcText, Part, units_of
from chaiwen.stages.story import Story
from chaiwen.stages.windows import span_of

FEWEST_WINDOWS = 3
"""A shorter book's units are few enough to be read as they are."""
FAN_IN = 5
OVERVIEW = 16_000
"""The room for the whole plot in a whole-book job's packet."""


class Arcs(Form):
    arcs: Annotated[list[ArcText], Field(min_length=1, max_length=6)]


def arc_job(level: int, index: int, framework: Framework | None, story: Story, parts: Sequence[Part]) -> Job[Arcs]:
    """Parts are numbered within the job, so that a change elsewhere in the book leaves its packet as it is."""

    def check(answer: Arcs) -> Iterator[str]:
        starts = [arc.first for arc in answer.arcs]
        if starts[0] != 1 or starts != sorted(set(starts)) or starts[-1] > len(parts):
            yield f"first 应从 1 开始递增，最大是 {len(parts)}"

    sections = {
        "全书框架": framework_lines(framework),
        "剧情": within(40_000, (f"{number}号 {part.line}" for number, part in enumerate(parts, 1))),
    }
    label = f"大剧情（{span_of([parts[0].chapters[0], parts[-1].chapters[-1]])}）"
    return form_job(f"arc-{level}-{index}", "3", label, Arcs, sections, story.points, check)


def gathered(parts: Sequence[Part], answer: Arcs | None) -> list[Part]:
    """Without an answer, the parts go on to the next level as they are."""
    if answer is None:
        return list(parts)
    edges = pairwise([*(arc.first - 1 for arc in answer.arcs), len(parts)])
    return [Arc(text, units_of(*parts[start:end])) for text, (start, end) in zip(answer.arcs, edges, strict=True)]
