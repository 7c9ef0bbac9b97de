"""Stage 3: joining the plot units that a window's border cut in two, across any number of borders."""

from collections.abc import Iterator, Mapping, Sequence

from chaiwen.stages.forms import Form, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import within
from chaiwen.stages.plot.beats import Window
from chaiwen.stages.plot.units import UnitText
from chaiwen.stages.story import Story
from chaiwen.stages.windows import span_label

_NEAR = 2
"""A unit may continue an earlier one if it starts within this many chapters of the border."""


class Join(Form):
    left: int
    right: int
    unit: UnitText


class Seam(Form):
    joins: list[Join]


def starting(window: Window) -> dict[int, UnitText]:
    """By their numbers in the window, the units that may have begun before it."""
    near, numbered = list(window.story.chapters)[:_NEAR], enumerate(window.plot.units, 1)
    return {n: unit for n, unit in numbered if any(span.first.chapter in near for span in unit.points)}


def unfinished(window: Window) -> dict[int, UnitText]:
    """Those that rested for the window's last chapters too, as a subplot does while the main one peaks."""
    return {n: unit for n, unit in enumerate(window.plot.units, 1) if unit.open}


def seam_job(left: Window, right: Window, earlier: Seam | None, stories: Sequence[Story]) -> Job[Seam] | None:
    """`earlier` is the seam before `left`, whose joins tell the units that run through it from their true start.

    `stories` reach back that far.
    """
    whole = {join.right: join.unit for join in earlier.joins} if earlier else {}
    before, after = {n: whole.get(n, unit) for n, unit in unfinished(left).items()}, starting(right)
    if not before or not after:
        return None

    def check(seam: Seam) -> Iterator[str]:
        lefts, rights = [join.left for join in seam.joins], [join.right for join in seam.joins]
        for side, chosen, offered in (("left", lefts, before), ("right", rights, after)):
            if len(set(chosen) & offered.keys()) != len(chosen):
                yield f"{side} 只能取 {sorted(offered)}，且每个只用一次"

    def lines(units: Mapping[int, UnitText]) -> list[str]:
        return within(12_000, (f"{n}号 {line}" for n, u in units.items() for line in u.lines(*UnitText.model_fields)))

    sections = {"前一段未完的单元": lines(before), "后一段开头的单元": lines(after)}
    citable = {address for story in stories for address in story.points}
    label = f"剧情衔接（{span_label(right.story)}）"
    return form_job(f"seam-{left.index}", "3", label, Seam, sections, citable, check, light=True)
