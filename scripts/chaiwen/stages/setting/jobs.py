"""Reading the setting out of plot points, and combining what several readings found."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from chaiwen.evidence.names import Spelling
from chaiwen.stages.forms import form_job
from chaiwen.stages.job import Job, refuse
from chaiwen.stages.packets import size, spread, within
from chaiwen.stages.setting.forms import Setting
from chaiwen.stages.setting.merge import factions_by_name
from chaiwen.stages.standing import settled_basis
from chaiwen.stages.story import Story
from chaiwen.stages.stretches import PIECE_POINTS
from chaiwen.stages.windows import span_label

FAN_IN = 5
_RETOLD = 5
"""Only so many factions, those that run through the most parts, are written afresh when parts are combined."""
_PROSE = ("type", "background", "rules", "special", "edge", "impersonal")


def _held_to(job: Job[Setting], material: Iterable[str]) -> Job[Setting]:
    """Names must be the material's. A light job's other names are dropped, since a retry costs twenty times the job."""

    spelling = Spelling("\n".join(material))

    def read(reader: Callable[[str], Setting], strict: bool, answer: str) -> Setting:
        setting = reader(answer)
        names = [name for faction in setting.factions for name in (faction.name, *faction.people)]
        unknown = [n for n in (*names, *(entry.name for entry in setting.places), *setting.ranks) if not spelling.of(n)]
        refuse(f"「{name}」没有在材料里出现过，名称要照材料的写法" for name in unknown if strict)
        return setting.without(unknown)

    return replace(
        job, accept=partial(read, job.accept, not job.light), reread=partial(read, job.reread or job.accept, False)
    )


def setting_job(job_id: str, story: Story, light: bool) -> Job[Setting]:
    points = story.point_lines(PIECE_POINTS, preferred=lambda point: point.kind in ("信息揭示", "状态变化", "转折点"))
    places = dict.fromkeys(point.place for point in story.points.values() if point.place)
    sections = {
        "各章概要": story.synopsis_lines(min(8_000, PIECE_POINTS + 2_000 - size(points))),
        "出现过的地点": within(2_000, (f"- {place}" for place in places)),
        "情节点": points,
    }
    job = form_job(job_id, "4a", f"设定（{span_label(story)}）", Setting, sections, story.points, light=light)
    chapters = (f"{chapter.title} {summary.synopsis}" for chapter, summary in story.entries)
    return _held_to(job, [*chapters, *places, *(point.gist for point in story.points.values())])


def _prose(part: Setting) -> list[str]:
    return [*part.lines(*_PROSE), *(part.power.lines("overview", "ranks") if part.power else ())]


def combine_job(job_id: str, story: Story, parts: Sequence[Setting], light: bool) -> Job[Setting]:
    """The model gets only what needs judgement. `merged` carries the rest past it."""
    sections = {f"分段整理 {n}": within(44_000 // len(parts), _prose(part)) for n, part in enumerate(parts, 1)}
    recurring = sorted((same for same in factions_by_name(parts) if same[1:]), key=len, reverse=True)[:_RETOLD]
    versions = (faction for same in recurring for faction in spread(same, 3))
    sections["跨段的势力"] = within(10_000, (f"- {'｜'.join(faction.lines())}" for faction in versions))
    label, basis = f"设定汇总（{span_label(story)}）", None if light else settled_basis(story)
    job = form_job(job_id, "4a", label, Setting, sections, story.points, basis=basis, light=light)
    return _held_to(job, (line for part in parts for line in part.lines()))
