"""The analysis as the plain values that the map and the charts draw. Addresses are written as `3.5`."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from statistics import fmean
from typing import Any

from chaiwen.evidence.address import Address, spell_out, without_citations
from chaiwen.library.book import Chapter
from chaiwen.stages.analysis import Analysis
from chaiwen.stages.cast import merge_cast
from chaiwen.stages.plot.beats import Thread
from chaiwen.stages.plot.pacing import UNNAMED, hook_type
from chaiwen.stages.plot.parts import Unit
from chaiwen.stages.plot.structure import Structure
from chaiwen.stages.profiles import profile_pages
from chaiwen.stages.relations import by_pair
from chaiwen.stages.story import Story, readable
from chaiwen.stages.summary.model import HOOKS, Summary

Record = dict[str, Any]

MOODS = {"爽": 2, "热血": 2, "甜": 1.5, "温馨": 1, "轻松": 1, "紧张": -0.5, "恐怖": -1.5, "悲伤": -2, "压抑": -2}
"""How far a point's tone lifts the reader or weighs on them. A chapter's mood is the mean of its points'."""
_DRIVING = ("转折点", "冲突", "解决")


def _chapter(chapter: Chapter, summary: Summary | None) -> Record:
    row = {"number": chapter.number, "title": chapter.title, "chars": chapter.chars, "own": chapter.author_number}
    if summary is None:
        return row
    return row | {
        "mood": round(fmean(MOODS.get(point.tone, 0) for point in summary.points), 2),
        "points": len(summary.points),
        "driving": sum(point.kind in _DRIVING for point in summary.points),
    }


def _stretch(title: str, chapters: Sequence[Chapter]) -> Record:
    return {"title": title, "first": chapters[0].number, "last": chapters[-1].number}


def _unit(unit: Unit) -> Record:
    about = {"file": f"剧情/{unit.file}", "type": unit.text.type, "chapters": [c.number for c in unit.chapters]}
    return _stretch(unit.text.title, unit.chapters) | about


def _thread(thread: Thread) -> Record:
    return {
        "text": without_citations(thread.content),
        "major": thread.major,
        "planted": str(thread.planted),
        "recalled": list(map(str, thread.recalled)),
        "repaid": thread.repaid and str(thread.repaid),
    }


def _plot(structure: Structure | None) -> Record:
    if structure is None:
        return dict.fromkeys(("arcs", "units", "payoffs", "triggers", "threads", "dry", "quality"), ())
    plot = structure.plot
    return {
        "arcs": [_stretch(x.text.title, x.chapters) | {"text": spell_out(x.text.summary)} for x in plot.arcs],
        "units": list(map(_unit, plot.units)),
        "payoffs": [{"at": str(x.point), "size": x.size, "text": spell_out(x.release)} for x in plot.loops.values()],
        "triggers": [
            {"at": str(x.point), "text": spell_out(f"{x.emotion}：{x.event}")} for x in plot.triggers.values()
        ],
        "threads": list(map(_thread, structure.threads)),
        "dry": [_stretch("", stretch.chapters) for stretch in structure.pacing.dry],
        "quality": list(map(asdict, structure.quality)),
    }


def _hooks(story: Story) -> list[Record]:
    """A chapter's hook is at its last point."""
    ends = ((Address(chapter.number, s.points[-1].number), hook_type(s)) for chapter, s in story.entries)
    return [{"at": str(address), "text": hook} for address, hook in ends if hook != UNNAMED]


def _people(analysis: Analysis) -> Record:
    """Until the cast's job is done, each name stands for a person of its own."""
    story, power = analysis.story, analysis.setting.power if analysis.setting else None
    cast = analysis.cast or merge_cast(story, None)
    files = dict(zip(analysis.profiles, profile_pages(story, analysis.profiles, {}), strict=True))
    pairs = by_pair(story, cast, analysis.relations.relations if analysis.relations else ())
    return {
        "merged": bool(analysis.cast),
        "people": [
            {"name": p.name, "tier": p.tier, "aliases": p.aliases, "points": list(map(str, p.points))}
            | {"file": files.get(p, f"角色/{p.name}.md")}
            for p in cast
        ],
        "relations": [
            {"from": one.name, "to": other.name, "type": x.type, "at": str(x.point), "inferred": x.inferred}
            | {"text": spell_out(x.real)}
            for (one, other), phases in pairs.items()
            for x in phases
        ],
        "upgrades": [{"at": str(x.point), "text": f"{x.person} → {x.rank}"} for x in (power.steps if power else ())],
    }


def findings(analysis: Analysis) -> Record:
    book, summaries = analysis.book, dict(analysis.story.entries)
    volumes = groupby(book.chapters, lambda chapter: chapter.volume)
    return {
        "title": book.title,
        "genre": analysis.outline.genre if analysis.outline else "",
        "chapters": [_chapter(chapter, summaries.get(chapter)) for chapter in book.chapters],
        "volumes": [_stretch(name, list(run)) for name, run in volumes if name],
        "wanted": len(readable(book)),
        "plotted": analysis.structure is not None,
        "moods": MOODS,
        "hookTypes": HOOKS,
        "hooks": _hooks(analysis.story),
        "warnings": book.warnings,
        "failures": list(map(asdict, analysis.failures)),
        **_plot(analysis.structure),
        **_people(analysis),
    }
