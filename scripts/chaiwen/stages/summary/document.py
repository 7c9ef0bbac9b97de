"""The summary as a Markdown file. Reading forgives the drift of other tools' files; the checks are separate."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path

from chaiwen.stages.markdown import cells, unescape
from chaiwen.stages.pages import Page, page
from chaiwen.stages.summary.fields import names, optional
from chaiwen.stages.summary.model import FORMULA_LABELS, Expansion, Formula, Mention, Point, Summary

FILE_NAME = re.compile(r"第(\d+)章_摘要\.md")
_SECTION = re.compile(r"\*\*(概要|关键事件|关键信息与扩写技法|逐章写法公式|出场人物|情节点)[：:]?\*\*[：:]?\s*(.*)")
_POINT = re.compile(r"(?:[-*]\s+)?P(\d{1,6})(?=\s|.*\*\*)[\s：:.、]*(?:\*\*((?:\\.|[^\\])*?)\*\*)?[：:]?\s*(.*)")
_SPAN = re.compile(r"<!--\s*¶(\d{1,6})(?:-(\d{1,6}))?\s*-->")
_TAG = re.compile(r"(主题标签|基调)[：:]?\s*([^|]*)")
_FIELD = re.compile(r"(类型|涉及|地点|物品|时间)[：:]?\s*(.*)")
_FORMULA = re.compile(r"[-*]\s*\*\*(.+?)\*\*[：:]\s*(.*)")
_SKIPPED = re.compile(r"（?(\d{1,6})\s*处片段已跳过）?")


def summary_name(number: int) -> str:
    return f"章节/第{number}章_摘要.md"


def summary_files(folder: Path) -> list[Path]:
    """In the order of their chapter numbers."""
    numbered = ((int(found[1]), path) for path in folder.glob("*.md") if (found := FILE_NAME.fullmatch(path.name)))
    return [path for _, path in sorted(numbered)]


def summary_page(number: int, title: str, summary: Summary) -> Page:
    formula = list(zip(FORMULA_LABELS, astuple(summary.formula), strict=True))
    return page("summary", number=number, title=title, summary=summary, formula=formula)


def _table(lines: list[str], width: int) -> Iterator[list[str]]:
    for line in [line for line in lines if line.startswith("|")][2:]:
        yield [unescape(cell) for cell in (cells(line.removeprefix("|")) + [""] * width)[:width]]


@lru_cache(maxsize=4096)
def _field(cell: str) -> tuple[str, str]:
    """Its label, or nothing, and its value. Most cells come again and again, as do the tags below."""
    found = _FIELD.fullmatch(cell)
    return (found[1], unescape(found[2])) if found else ("", "")


@lru_cache(maxsize=1024)
def _tags(text: str) -> tuple[tuple[str, str], ...]:
    return tuple((label, unescape(value).strip(" {}")) for label, value in _TAG.findall(text))


def _point(head: re.Match[str], below: list[str]) -> Point:
    parts = cells(head[3])
    has_event = len(parts) > 1 and (not parts[1].startswith("涉及") or any(p.startswith("涉及") for p in parts[2:]))
    event = parts.pop(1) if has_event else ""
    fields = dict(map(_field, parts))
    if "基调" in head[3] or "主题标签" in head[3]:
        fields.update(_tags("|".join(parts)))
    span, locator, quote = None, "", []
    for line in below:
        if found := _SPAN.fullmatch(line):
            span = int(found[1]), int(found[2] or found[1])
        elif line.startswith(("主题标签", "基调：", "基调:")):
            fields.update(_tags(line))
            break
        elif line.startswith("原文定位"):
            locator = line.removeprefix("原文定位").lstrip("：: ")
        elif not line.startswith(("---", "<!--")):
            quote.append(line.removeprefix(">").strip())
    return Point(
        number=int(head[1]),
        title=unescape(head[2] or ""),
        kind=fields.get("类型", "").strip("{}"),
        event=unescape(event),
        people=names(fields.get("涉及", "")),
        place=optional(fields.get("地点", "")),
        item=optional(fields.get("物品", "")),
        time=optional(fields.get("时间", "")),
        theme=fields.get("主题标签", ""),
        tone=fields.get("基调", ""),
        span=span,
        quote=unescape("".join(quote)),
        locator=unescape(locator),
    )


def _unstack(points: list[tuple[re.Match[str], list[str]]]) -> None:
    """Tag lines that all stand after the last point, one for each, belong to the points in order."""
    tags = [[line for line in below if line.startswith("主题标签")] for _, below in points]
    if tags[1:] and len(tags[-1]) == len(points) and not any(tags[:-1]):
        points[-1][1][:] = [line for line in points[-1][1] if line not in tags[-1]]
        for (_, below), line in zip(points, tags[-1], strict=True):
            below.append(line)


def read_document(text: str) -> Summary:
    sections: dict[str, list[str]] = defaultdict(list)
    points: list[tuple[re.Match[str], list[str]]] = []
    current: list[str] = []
    last = ""
    for line in filter(None, map(str.strip, text.splitlines())):
        if found := _SECTION.fullmatch(line):
            current = sections[found[1]]
            current.append(found[2])
        elif found := _POINT.fullmatch(line):
            points.append((found, current := []))
        else:
            current.append(line)
        last = line
    _unstack(points)
    formula = {found[1]: found[2] for line in sections["逐章写法公式"] if (found := _FORMULA.fullmatch(line))}
    return Summary(
        synopsis=unescape("".join(sections["概要"])),
        events=tuple(unescape(re.sub(r"^(\d+[.、]|-)\s*", "", line)) for line in sections["关键事件"] if line),
        expansions=tuple(Expansion(*row) for row in _table(sections["关键信息与扩写技法"], 5)),
        formula=Formula(*(unescape(formula.get(label, "")) for label in FORMULA_LABELS)),
        cast=tuple(Mention(row[0], row[1], names(row[2]), row[3]) for row in _table(sections["出场人物"], 4)),
        points=tuple(_point(*point) for point in points),
        skipped=int(found[1]) if (found := _SKIPPED.fullmatch(last)) else 0,
    )
