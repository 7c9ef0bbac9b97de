"""Answers for the chapters, the plot and the report."""

import re
from collections import Counter
from itertools import pairwise

from chaiwen.stages import emotion, framework, opening, outline, report, rhythm, storylines, windows
from chaiwen.stages.summary.model import KINDS, PACES, TONES
from standin.reading import FILLER, section, words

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
    "report": report.Report,
}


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


PARTICULARS = {"plot": _plot, "seam": _seam, "storylines": _storylines, "rhythm": _rhythm}
WHOLE = {"summary": summary}
