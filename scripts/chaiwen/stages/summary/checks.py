"""What code can tell about a summary, alone and against its chapter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import groupby, pairwise

from chaiwen.evidence.names import NARRATOR, Spelling, is_generic
from chaiwen.library.book import Paragraph
from chaiwen.source.text import squeeze
from chaiwen.stages.summary import model
from chaiwen.stages.summary.fields import length, rhythm_shares
from chaiwen.stages.summary.model import Point, Summary

POINT_LINE = re.compile(r"^P[0-9]+ ", re.MULTILINE)
_FRAMING = re.compile("通过[^，。]{0,6}(?:对话|独白|回忆)|展现了|体现了|凸显了")
_LARGEST_GAP = 0.3
"""The share of a chapter that may lie in one stretch outside every point."""


def _listed(where: str, label: str, value: str, allowed: Sequence[str]) -> Iterator[str]:
    if value not in allowed:
        yield f"{where}的{label}「{value}」不在可选值里（{'/'.join(allowed)}）"


def _point_faults(point: Point) -> Iterator[str]:
    where = f"P{point.number}「{point.title}」"
    if not 0 < len(point.title) <= model.LONGEST_TITLE:
        yield f"{where}的标题应是 1-{model.LONGEST_TITLE} 字"
    if point.event.rstrip("。") in ("", point.title):
        yield f"{where}缺少白描，或白描只是把标题重复了一遍"
    if found := _FRAMING.search(point.event):
        yield f"{where}的白描用了「{found[0]}」，应直接写发生的事"
    if len(point.quote) > model.LONGEST_QUOTE:
        yield f"{where}的引用超过 {model.LONGEST_QUOTE} 字"
    yield from _listed(where, "类型", point.kind, model.KINDS)
    yield from _listed(where, "主题", point.theme, model.THEMES)
    yield from _listed(where, "基调", point.tone, model.TONES)


def _head_faults(summary: Summary) -> Iterator[str]:
    parts = {"概要": summary.synopsis, "关键事件": summary.events, "关键信息与扩写技法": summary.expansions}
    parts |= zip(model.FORMULA_LABELS, astuple(summary.formula), strict=True)
    yield from (f"缺少{label}" for label, value in parts.items() if not value)
    if summary.synopsis.count("因为") > 2 and summary.synopsis.count("所以") > 2:
        yield "概要反复用「因为……所以……」串联"
    if summary.formula.rhythm and len(rhythm_shares(summary.formula.rhythm)) < len(model.PACES):
        yield f"节奏配比应有这四项的百分比：{'/'.join(model.PACES)}"
    for row in summary.expansions:
        where = f"关键信息「{row.information[:15]}」"
        if not (row.information and row.method and row.reuse):
            yield f"{where}有空栏"
        yield from _listed(where, "扩写技法", row.technique, model.TECHNIQUES)
        yield from _listed(where, "情绪作用", row.effect, model.EFFECTS)
    for mention in summary.cast:
        yield from _listed(f"「{mention.name}」", "重要性", mention.importance, model.IMPORTANCE)


def _people(summary: Summary) -> list[str]:
    listed = [name for mention in summary.cast for name in (mention.name, *mention.aliases)]
    return listed + [name for point in summary.points for name in point.people]


def _source_faults(summary: Summary, paragraphs: Sequence[Paragraph]) -> Iterator[str]:
    text = squeeze("".join(paragraph.text for paragraph in paragraphs))
    spelling = Spelling(text)
    for name in _people(summary):
        if name != NARRATOR and not spelling.of(squeeze(name)):
            yield f"人名「{name}」没有在本章原文里出现"
    numbers = {paragraph.number for paragraph in paragraphs}
    for point in summary.points:
        if any(squeeze(quoted) not in text for quoted in (point.quote, point.locator)):
            yield f"P{point.number} 的引用在本章原文里找不到逐字相同的一段"
        if point.span and not (numbers.issuperset(point.span) and point.span[0] <= point.span[1]):
            yield f"P{point.number} 的段落范围不在本章之内"
    spans = [point.span for point in summary.points if point.span]
    if spans and len(spans) == len(summary.points) and not summary.skipped:
        for covered, group in groupby(paragraphs, lambda p: any(first <= p.number <= last for first, last in spans)):
            stretch = [paragraph for paragraph in group if paragraph.story]
            if not covered and length(stretch) > max(600, _LARGEST_GAP * len(text)):
                yield f"第 {stretch[0].number}-{stretch[-1].number} 段没有被任何情节点覆盖"


def summary_faults(summary: Summary, paragraphs: Sequence[Paragraph] | None, parts: int = 1) -> Iterator[str]:
    """`paragraphs` is the text that was summarised, if it is at hand: the whole chapter, or one of so many `parts`."""
    points = summary.points
    fewest = model.fewest_points(length(p for p in paragraphs if p.story)) if paragraphs else model.FEWEST_POINTS
    fewest, most = -(-fewest // parts), max(1, model.MOST_POINTS // parts)
    if not fewest <= len(points) <= most:
        yield f"情节点有 {len(points)} 个，应在 {fewest}-{most} 个之间"
    if [point.number for point in points] != list(range(1, len(points) + 1)):
        yield "情节点应从 P1 起连续编号"
    if any(a.span and b.span and a.span[0] > b.span[0] for a, b in pairwise(points)):
        yield "情节点没有按原文的先后排列"
    if sum(bool(point.quote or point.locator) for point in points) > model.MOST_QUOTES:
        yield f"引用超过 {model.MOST_QUOTES} 条"
    yield from _head_faults(summary)
    for point in points:
        yield from _point_faults(point)
    yield from (f"「{name}」是通用称呼，不是人名" for name in dict.fromkeys(_people(summary)) if is_generic(name))
    if paragraphs is not None:
        yield from _source_faults(summary, paragraphs)


def grep_faults(document: str) -> Iterator[str]:
    """Other tools read summaries with grep, and see less than our parser does."""
    points = len(POINT_LINE.findall(document))
    for mark in ("主题标签", "基调："):
        if (count := sum(mark in line for line in document.split("\n"))) != points:
            yield f"有 {points} 个情节点，但带「{mark}」的行有 {count} 行"
    if re.search(r"主题标签[：:{]|基调：[ {]|^P.*\*\*：类型[：:{]", document, re.MULTILINE):
        yield "「类型」「主题标签」后不加冒号，「基调：」后不加空格，取值不加花括号"
