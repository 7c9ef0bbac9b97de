"""The extractor's short answer: a labelled line per item. Code supplies the numbers, the quotes and the shares."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from chaiwen.evidence.names import simplified
from chaiwen.library.book import Paragraph
from chaiwen.stages.job import Faults
from chaiwen.stages.summary.fields import emotion_flow, names, optional, rhythm
from chaiwen.stages.summary.mend import listed
from chaiwen.stages.summary.model import MOST_QUOTES, PACES, Expansion, Formula, Mention, Point, Summary

WIDTHS = {"点": 12, "人物": 4, "概要": 1, "事件": 1, "技法": 5, "情绪": 4, "结构": 1, "技巧": 1, "卡点": 1, "伏笔": 1}
"""How many fields follow each label. Every label but 人物 must occur."""


def _fields(line: str) -> list[str]:
    return [field.strip() for field in re.split("[|｜]", line.strip().strip("|｜"))]


def label_of(line: str) -> str:
    label = _fields(line)[0]
    return label if label in WIDTHS else simplified(label[:3])


def _rows(answer: str, faults: list[str]) -> dict[str, list[list[str]]]:
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for line in answer.splitlines():
        label, fields = label_of(line), _fields(line)[1:]
        if WIDTHS.get(label) == 1:
            fields = ["｜".join(fields)]
        if label in WIDTHS and len(fields) != WIDTHS[label]:
            faults.append(f"「{line[:24]}…」应有 {WIDTHS[label]} 栏，实际是 {len(fields)} 栏")
        else:
            rows[label].append(fields)
    missing = [label for label in WIDTHS if label not in ("点", "人物") and not rows[label]]
    if missing:
        cut_off = "回答在中途被截断了，" if {"卡点", "伏笔"} <= set(missing) else ""
        faults.append(f"{cut_off}缺少{''.join(f'「{label}」' for label in missing)}行")
    return rows


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,6}", text)]


def _point(number: int, row: list[str], texts: Mapping[int, str], may_quote: bool) -> Point:
    where, title, event, people, place, item, time, kind, theme, tone, pace, quoted = row
    ends, chosen = _numbers(where), _numbers(quoted)
    if len(ends) not in (1, 2) or ends[0] > ends[-1] or not all(end in texts for end in ends):
        raise Faults([f"「{title}」的段落范围「{where}」不在原文的段号之内"])
    if chosen and not ends[0] <= chosen[0] <= ends[-1]:
        raise Faults([f"「{title}」引用的第 {chosen[0]} 段不在它的段落范围之内"])
    if listed(pace, PACES) not in PACES:
        raise Faults([f"「{title}」的节奏「{pace}」不在可选值里"])
    where_and_when = optional(place), optional(item), optional(time)
    quote = texts[chosen[0]] if chosen and may_quote else ""
    return Point(number, title, kind, event, names(people), *where_and_when, theme, tone, (ends[0], ends[-1]), quote)


def _pace_weights(points: Sequence[Point], paces: Sequence[str], texts: Mapping[int, str]) -> list[float]:
    """A paragraph's length is shared equally among the points that cover it."""
    covered = [range(point.span[0], point.span[1] + 1) for point in points if point.span]
    sharers = Counter(number for numbers in covered for number in numbers)
    weights = dict.fromkeys(PACES, 0.0)
    for pace, numbers in zip(paces, covered, strict=True):
        weights[pace] += sum(len(texts[number]) / sharers[number] for number in numbers)
    return list(weights.values())


def read_compact(answer: str, paragraphs: Sequence[Paragraph]) -> tuple[Summary, list[str]]:
    """The summary as far as it can be read, and what is wrong with the rest."""
    faults: list[str] = []
    rows = _rows(answer, faults)
    texts = {paragraph.number: paragraph.text for paragraph in paragraphs}
    in_order = sorted(rows["点"], key=lambda row: _numbers(row[0])[:1])
    points: list[Point] = []
    paces = []
    for row in in_order:
        try:
            points.append(_point(len(points) + 1, row, texts, sum(bool(p.quote) for p in points) < MOST_QUOTES))
            paces.append(listed(row[-2], PACES))
        except Faults as error:
            faults += error.faults

    def joined(label: str, separator: str = "；") -> str:
        return separator.join(row[0] for row in rows[label])

    summary = Summary(
        synopsis=joined("概要", ""),
        events=tuple(row[0] for row in rows["事件"]),
        expansions=tuple(Expansion(*row) for row in rows["技法"]),
        formula=Formula(
            emotion=emotion_flow(rows["情绪"][0]) if rows["情绪"] else "",
            rhythm=rhythm(_pace_weights(points, paces, texts)),
            structure=joined("结构", " + "),
            technique=joined("技巧"),
            hook=f"结尾卡点：{joined('卡点').rstrip('。')}；埋设/回收伏笔：{joined('伏笔')}",
        ),
        cast=tuple(Mention(name, rank, names(aliases), deeds) for name, rank, aliases, deeds in rows["人物"]),
        points=tuple(points),
        skipped=sum(number for row in rows["跳过"] for number in _numbers("".join(row))[:1]),
    )
    return summary, faults
