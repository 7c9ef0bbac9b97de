"""A valid answer to any job, made from its packet alone. The answers mean nothing."""

import json
import re
from collections import Counter
from itertools import pairwise

from chaiwen.stages import (
    baseline,
    cast,
    emotion,
    framework,
    opening,
    outline,
    profiles,
    recheck,
    relations,
    report,
    rhythm,
    setting,
    storylines,
    style,
    windows,
)
from chaiwen.stages.summary.model import KINDS, PACES, TONES

FORMS = {
    "outline": outline.Outline,
    "opening": opening.Opening,
    "preview": opening.Preview,
    "framework": framework.Framework,
    "plot": windows.WindowPlot,
    "seam": windows.Seam,
    "storylines": storylines.Storylines,
    "rhythm": rhythm.Rhythm,
    "emotion": emotion.Emotion,
    "cast": cast.Identities,
    "setting": setting.Setting,
    "profiles": profiles.Profiles,
    "relations": relations.Relations,
    "baseline": baseline.Comparison,
    "report": report.Report,
    "style": style.Style,
    "recheck": recheck.Corrections,
}
FILLER = "这是替身模型填的一句话，只用来占位"


def job_id(packet):
    return re.search(r"任务编号：(\S+)", packet)[1]


def section(packet, heading):
    found = re.search(rf"^## {heading}\n(.*?)\n\n", packet, re.MULTILINE | re.DOTALL)
    return found[1] if found else ""


def words(text):
    """Runs of Chinese that are safe inside any field."""
    return "".join(re.findall("[\u4e00-\u9fff]", text))


def summary(packet):
    paragraphs = re.findall(r"^¶(\d+) (.*)", packet, re.MULTILINE)
    count = int(re.search(r"情节点数量：\d+-(\d+)", packet)[1])
    starts = Counter(re.findall(r"^¶\d+ ([\u4e00-\u9fff]{3})", packet, re.MULTILINE))
    people = [name for name, _ in starts.most_common(3)]
    lines = []
    for index in range(count):
        first = index * len(paragraphs) // count
        run = paragraphs[first : max(first + 1, (index + 1) * len(paragraphs) // count)]
        event = "记下" + re.sub("通过|了", "", words("".join(text for _, text in run)))[:40]
        involved = ",".join((people * 2)[index % 3 :][:2]) or "无"
        labels = f"{KINDS[index % 8]}|悬念|{TONES[index % 5]}|{PACES[index % 4]}|{run[0][0] if index == 1 else '无'}"
        lines.append(f"点|{run[0][0]}-{run[-1][0]}|第{index + 1}件事|{event}|{involved}|无|无|无|{labels}")
    lines += [f"人物|{name}|major|无|{FILLER}" for name in people]
    lines += [f"概要|{FILLER * 8}", f"技法|{FILLER}|{FILLER}|信息差|好奇|{FILLER}", "情绪|平|紧|惊|疑"]
    return "\n".join(lines + [f"{label}|{FILLER}" for label in ("事件", "结构", "技巧", "卡点", "伏笔")])


def unchanged_sentences(packet):
    asked = re.findall(r"^## 第 (\d+) 句\n(?:.*\n)??原句：(.*)", packet, re.MULTILINE)
    return json.dumps({"sentences": [{"number": int(n), "text": text} for n, text in asked]}, ensure_ascii=False)


def fill(schema, definitions, address):
    """The simplest value that fits a schema, with one item in each list and nothing left null."""
    if "$ref" in schema:
        return fill(definitions[schema["$ref"].rpartition("/")[2]], definitions, address)
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], definitions, address)
    if "enum" in schema:
        return schema["enum"][0]
    match schema["type"], schema.get("format"):
        case "object", _:
            return {name: fill(field, definitions, address) for name, field in schema["properties"].items()}
        case "array", _:
            return [fill(schema["items"], definitions, address)]
        case "string", "cited":
            return f"{FILLER * 4}[{address}]"
        case "string", "point":
            return address
        case "string", _:
            return FILLER * 2 if schema.get("maxLength", 0) > 100 else "占位"
    return {"integer": 1, "number": 0.9, "boolean": False}[schema["type"]]


def _plot(answer, packet, points):
    edges = sorted({len(points) * step // 3 for step in range(4)})
    answer["units"] = [
        answer["units"][0]
        | {
            "title": f"单元{points[a]}",
            "points": [f"{points[a]}-{points[b - 1]}"],
            "doubtful": [],
            "open": b == edges[-1],
        }
        for a, b in pairwise(edges)
    ]


def _seam(answer, packet, points):
    left, right = (
        re.findall(r"^(\d+)号", section(packet, h), re.MULTILINE) for h in ("前一段未完的单元", "后一段开头的单元")
    )
    answer["joins"][0] |= {"left": int(left[-1]), "right": int(right[0])}
    answer["joins"][0]["unit"]["title"] = "接起来的单元"


def _storylines(answer, packet, points):
    answer["storylines"][0]["units"] = re.findall(r"^U\d+", packet, re.MULTILINE)
    answer["doubts"] = []


def _rhythm(answer, packet, points):
    shown = re.findall(r"^\[(\d+\.\d+)\]", section(packet, "情节点"), re.MULTILINE)
    answer["threads"][0] |= {"planted": shown[0], "repaid": shown[-1] if shown[1:] else None}


def _listed(packet, heading):
    return re.findall(r"^- ([^｜（]+)", section(packet, heading), re.MULTILINE)


def _cast(answer, packet, points):
    answer["people"][0] |= {"name": _listed(packet, "名单")[0], "aliases": []}


def _setting(answer, packet, points):
    """Its names must be in the book: it borrows one from an event, or from the parts that it combines."""
    found = re.search(r'记下(\w)|"name":"(\w)"', packet)
    name = found[1] or found[2]
    for entry in (answer["power"]["ranks"][0], answer["places"][0], answer["factions"][0]):
        entry["name"] = name
    answer["factions"][0] |= {"people": [], "events": answer["factions"][0]["events"] * 2}
    answer["places"] *= 3
    answer["power"]["ranks"] *= 2


def _profiles(answer, packet, points):
    answer["profiles"] = [answer["profiles"][0] | {"name": name} for name in _listed(packet, "要写档案的人物")]


def _relations(answer, packet, points):
    answer["relations"][0] |= dict(zip(("subject", "object"), _listed(packet, "人物"), strict=False))


def _baseline(answer, packet, points):
    file, line = re.search(r"^## 已有文件 (.*)\n> (.*)", packet, re.MULTILINE).groups()
    answer["differences"][0] |= {"file": file, "existing": line}


def _style(answer, packet, points):
    offered = re.findall(r"^## 片段 (\d+)", packet, re.MULTILINE)
    answer["choices"] = [{"sample": int(number), "lesson": FILLER} for number in offered[:6]]


_PARTICULARS = {
    function.__name__[1:]: function
    for function in (_plot, _seam, _storylines, _rhythm, _cast, _setting, _profiles, _relations, _baseline, _style)
}


def answer(packet):
    kind = job_id(packet).partition("-")[0]
    if kind == "summary":
        return summary(packet)
    if kind == "recheck":
        return unchanged_sentences(packet)
    points = list(dict.fromkeys(re.findall(r"\[(\d+\.\d+)\]", packet)))
    address = (points or re.findall(r"\[(\d+¶\d+)\]", packet) or re.findall(r"\[(\d+)\]", packet))[0]
    schema = FORMS[kind].model_json_schema()
    filled = fill(schema, schema.get("$defs", {}), address)
    if kind in _PARTICULARS:
        _PARTICULARS[kind](filled, packet, points)
    return json.dumps(filled, ensure_ascii=False)
