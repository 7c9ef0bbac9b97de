"""Stage 5: the report and the full synopsis. The model adds conclusions; what earlier stages said, code copies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import Field

from chaiwen.library.book import Book
from chaiwen.stages.cast import Person
from chaiwen.stages.forms import Cited, Form, Name, Text, form_job
from chaiwen.stages.job import Failure, Job
from chaiwen.stages.opening import Preview
from chaiwen.stages.outline import Outline, book_lines
from chaiwen.stages.packets import within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.plot.beats import Thread
from chaiwen.stages.plot.framework import framework_lines
from chaiwen.stages.plot.structure import Structure
from chaiwen.stages.profiles import Profile
from chaiwen.stages.setting import Setting
from chaiwen.stages.story import Story, readable, with_text

REPORT = "拆文报告.md"
_TECHNIQUES_SHOWN = 3
_THREADS_SHOWN = 3
TechniqueKind = Literal["一笔两用", "延迟揭示", "视角欺骗", "对比锚点", "行为循环", "身体反应替代心理描写", "跨章回扣"]


class Finding(Form):
    title: Name
    detail: Cited


class Technique(Form):
    kind: TechniqueKind
    example: Cited
    use: Text


class Report(Form):
    synopsis: Annotated[list[Cited], Field(min_length=1)]
    findings: Annotated[list[Finding], Field(min_length=1)]
    techniques: list[Technique]
    cast: Text
    borrow: list[Finding]
    avoid: list[Finding]
    uncertain: list[Text]


@dataclass(frozen=True)
class Findings:
    """What the stages before the report found. A part is None if its job was skipped."""

    book: Book
    story: Story
    outline: Outline | None
    preview: Preview | None
    structure: Structure | None
    setting: Setting | None
    profiles: Mapping[Person, Profile]
    inherited: Mapping[str, str]
    """By name, the text of another tool's files that stand in for a job."""


def report_job(found: Findings) -> Job[Report]:
    story, structure = found.story, found.structure
    sections = {"书": book_lines(found.book, found.outline)}
    if structure:
        sections |= {
            "全书框架": framework_lines(structure.framework),
            "剧情": structure.plot.overview_lines(),
            "伏笔": structure.plot.thread_lines(1_500),
            "节奏": within(2_500, structure.rhythm.lines("curve", "renewal", "gaps")) if structure.rhythm else [],
            "情绪": within(2_500, structure.emotion.lines("needs", "tropes")) if structure.emotion else [],
        }
    inherited = (f"> {line}" for text in found.inherited.values() for line in text.splitlines() if line)
    sections |= {
        "已有的分析": within(2_000 if structure else 24_000, inherited),
        "金手指": within(1_000, found.setting.lines("edge")) if found.setting else [],
        "人物": within(3_000, (f"{person.line}{p.arc} {p.craft}" for person, p in found.profiles.items())),
        "各章写法": within(4_000, (f"[{c.number}] {s.formula.technique}" for c, s in story.entries)),
        "情节点": (structure.plot if structure else story).point_lines(21_000),
    }
    return form_job("report", "5", "拆文报告", Report, sections, story.points)


def _longest_threads(structure: Structure | None) -> list[Thread]:
    """A detail stands beside the main line's threads if it was held back three times as long."""
    if structure is None:
        return []
    repaid = (thread for thread in structure.threads if thread.repaid)
    return sorted(repaid, key=lambda t: -structure.plot.distance(t) * (3 if t.major else 1))[:_THREADS_SHOWN]


def report_pages(found: Findings, report: Report | None, failures: Sequence[Failure]) -> dict[str, Page]:
    if report is None:
        return {}
    uses = defaultdict(list)
    for chapter, summary in found.story.entries:
        for row in summary.expansions:
            uses[row.technique].append((chapter, row))
    commonest = sorted(uses.items(), key=lambda item: -len(item[1]))[:_TECHNIQUES_SHOWN]
    usage = [(technique, len(rows), rows[len(rows) // 2]) for technique, rows in commonest]
    values = {"report": report, "failures": failures, "usage": usage, "kinds": get_args(TechniqueKind)}
    values |= {"threads": _longest_threads(found.structure), "partial": readable(found.book) != with_text(found.book)}
    return {REPORT: page("report", **vars(found), **values)}
