"""The extractor's short answer: a labelled line per item, in which nothing is said twice.

Code supplies the numbers, the quotes, the shares, the key events' text and the people whom a sentence names.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from chaiwen.evidence.names import simplified
from chaiwen.library.book import Paragraph
from chaiwen.stages.job import Faults
from chaiwen.stages.summary.fields import emotion_flow, names, optional, rhythm
from chaiwen.stages.summary.mend import listed
from chaiwen.stages.summary.model import (
    IMPORTANCE,
    KINDS,
    MOST_QUOTES,
    PACES,
    THEMES,
    TONES,
    Expansion,
    Formula,
    Mention,
    Point,
    Summary,
)

WIDTHS = {"点": 9, "人物": 4, "概要": 1, "技法": 5, "情绪": 4, "结构": 1, "技巧": 1, "卡点": 1, "伏笔": 1}
"""How many fields follow each label. Every label but 人物 must occur."""
_KEY = "*＊★"
_TAGS = KINDS, THEMES, TONES, PACES
_IMPORTANCE = dict(zip("主配次", IMPORTANCE, strict=True))
_SAME = ("同", "同上")
_MOST_EVENTS = 5


def _fields(line: str) -> list[str]:
    return [field.strip() for field in re.split("[|｜]", line.strip().lstrip("|｜"))]


def label_of(line: str) -> str:
    label = _fields(line)[0].strip(_KEY)
    return label if label in WIDTHS else simplified(label[:3])


def _meant(word: str, values: Sequence[str]) -> str:
    """The one value that has this word in it. Otherwise the word is left for the checks."""
    found = [value for value in values if word in value]
    return found[0] if len(found) == 1 else word


def _spelled_out(tags: str) -> list[str]:
    """The type, theme, tone and pace, from their initials or their names."""
    words = re.findall(r"\w+", simplified(tags))
    given = list(words[0]) if len(words) == 1 else words
    if len(given) != len(_TAGS):
        return []
    return list(map(_meant, given, _TAGS))


def _point_row(fields: list[str]) -> list[str]:
    """With a field for each tag, which is how some answers give them. Empty if the fields cannot be told apart."""
    if len(fields) == 12:
        return fields
    if len(fields) in (8, 9) and (tags := _spelled_out(fields[7])):
        return [*fields[:7], *tags, "".join(fields[8:])]
    return []


def _rows(answer: str, faults: list[str]) -> dict[str, list[list[str]]]:
    """A point's row ends with its mark, if it is a key event."""
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for line in answer.splitlines():
        label, (head, *fields) = label_of(line), _fields(line)
        if fields and not fields[-1] and len(fields) != WIDTHS.get(label):  # The closing bar of a table's row.
            fields.pop()
        if WIDTHS.get(label) == 1:
            fields = ["：".join(fields)]
        if label == "点" and (row := _point_row(fields)):
            rows[label].append([*row, head.strip("点點")])
        elif label == "点" and len(fields) == WIDTHS[label]:
            faults.append(f"「{line[:24]}…」的第 8 栏应是类型、主题、基调、节奏的四个首字")
        elif label in WIDTHS and len(fields) != WIDTHS[label]:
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


def _named(sentence: str, cast: Sequence[Mention]) -> list[str]:
    """Longer names go first, so that a name inside another is not taken for a second person."""
    called = {simplified(name): m.name for m in cast for name in m.aliases if name[1:]}
    called |= {simplified(m.name): m.name for m in cast if m.name[1:]}
    pattern = "|".join(map(re.escape, sorted(called, key=len, reverse=True)))
    return [called[name] for name in re.findall(pattern, simplified(sentence))] if called else []


def _point(row: list[str], before: Sequence[Point], cast: Sequence[Mention], texts: Mapping[int, str]) -> Point:
    where, title, event, others, place, item, time, kind, theme, tone, pace, quoted, _ = row
    ends, chosen = _numbers(where), _numbers(quoted)
    if len(ends) not in (1, 2) or ends[0] > ends[-1] or not all(end in texts for end in ends):
        raise Faults([f"「{title}」的段落范围「{where}」不在原文的段号之内"])
    if chosen and not ends[0] <= chosen[0] <= ends[-1]:
        raise Faults([f"「{title}」引用的第 {chosen[0]} 段不在它的段落范围之内"])
    if listed(pace, PACES) not in PACES:
        raise Faults([f"「{title}」的节奏「{pace}」不在可选值里"])
    if place in _SAME:
        place = before[-1].place if before else ""
    if time in _SAME:
        time = before[-1].time if before else ""
    people = tuple(dict.fromkeys([*_named(event, cast), *names(others)]))
    where_and_when = optional(place), optional(item), optional(time)
    quote = texts[chosen[0]] if chosen and sum(bool(point.quote) for point in before) < MOST_QUOTES else ""
    return Point(len(before) + 1, title, kind, event, people, *where_and_when, theme, tone, (ends[0], ends[-1]), quote)


def _key_events(rows: Sequence[Sequence[str]]) -> list[str]:
    """The sentences of the marked points; if none is marked, of those that turn or settle something."""
    marked = [row for row in rows if row[-1]]
    return [row[2] for row in marked or [row for row in rows if row[7] in ("转折点", "解决")][:_MOST_EVENTS]]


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
    cast = [Mention(name, _IMPORTANCE.get(rank, rank), names(also), deeds) for name, rank, also, deeds in rows["人物"]]
    points: list[Point] = []
    paces = []
    for row in in_order:
        try:
            points.append(_point(row, points, cast, texts))
            paces.append(listed(row[10], PACES))
        except Faults as error:
            faults += error.faults

    def joined(label: str, separator: str = "；") -> str:
        return separator.join(row[0] for row in rows[label])

    summary = Summary(
        synopsis=joined("概要", ""),
        events=tuple([event for row in rows["事件"] for event in row] or _key_events(in_order)),
        expansions=tuple(Expansion(*row) for row in rows["技法"]),
        formula=Formula(
            emotion=emotion_flow(rows["情绪"][0]) if rows["情绪"] else "",
            rhythm=rhythm(_pace_weights(points, paces, texts)),
            structure=joined("结构", " + "),
            technique=joined("技巧"),
            hook=f"结尾卡点：{joined('卡点').rstrip('。')}；埋设/回收伏笔：{joined('伏笔')}",
        ),
        cast=tuple(cast),
        points=tuple(points),
        skipped=sum(number for row in rows["跳过"] for number in _numbers("".join(row))[:1]),
    )
    return summary, faults
