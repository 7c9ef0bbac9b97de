"""The analysis as the plain values that the map and the charts draw. Addresses are written as `3.5`."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from statistics import fmean
from typing import Any

from chaiwen.evidence.address import spell_out, without_citations
from chaiwen.library.book import Chapter
from chaiwen.stages.analysis import Analysis
from chaiwen.stages.cast import merge_cast
from chaiwen.stages.structure import Structure
from chaiwen.stages.summary.model import Summary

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


def _plot(structure: Structure | None) -> Record:
    if structure is None:
        return {name: [] for name in ("arcs", "units", "payoffs", "triggers", "threads", "hooks", "dry")} | {
            "quality": []
        }
    plot = structure.plot
    return {
        "arcs": [],
        "units": [
            _stretch(unit.text.title, chapters := unit.chapters)
            | {"file": f"剧情/{unit.file}", "type": unit.text.type, "chapters": [c.number for c in chapters]}
            for unit in plot.units
        ],
        "payoffs": [{"at": str(x.point), "size": x.size, "text": spell_out(x.release)} for x in plot.loops.values()],
        "triggers": [
            {"at": str(x.point), "text": spell_out(f"{x.emotion}：{x.event}")} for x in plot.triggers.values()
        ],
        "threads": [
            {
                "text": without_citations(x.content),
                "planted": str(x.planted),
                "recalled": [],
                "repaid": x.repaid and str(x.repaid),
            }
            for x in (structure.rhythm.threads if structure.rhythm else ())
        ],
        "hooks": [],
        "dry": [_stretch("", plot.longest_gap)] if plot.longest_gap else [],
        "quality": list(map(asdict, structure.quality)),
    }


def _people(analysis: Analysis) -> Record:
    """Until the cast's job is done, each name stands for a person of its own."""
    power = analysis.setting.power if analysis.setting else None
    return {
        "merged": bool(analysis.cast),
        "people": [
            {"name": p.name, "tier": p.tier, "aliases": [a.name for a in p.merged], "points": list(map(str, p.points))}
            for p in analysis.cast or merge_cast(analysis.story, None)
        ],
        "relations": [
            {"from": x.subject, "to": x.object, "type": x.type, "at": str(x.point), "inferred": x.inferred}
            | {"text": spell_out(x.real)}
            for x in (analysis.relations.relations if analysis.relations else ())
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
        "moods": MOODS,
        "warnings": book.warnings,
        "failures": list(map(asdict, analysis.failures)),
        **_plot(analysis.structure),
        **_people(analysis),
    }
