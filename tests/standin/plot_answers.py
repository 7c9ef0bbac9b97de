"""Answers for the chapters, the plot and the report."""

import re
from collections import Counter
from itertools import pairwise

from chaiwen.stages import opening, outline, report
from chaiwen.stages.plot import arcs, beats, emotion, framework, rhythm, seams, storylines, threads, units
from chaiwen.stages.summary.model import HOOKS, KINDS, PACES, TONES
from standin.reading import FILLER, section, words

FORMS = {
    "outline": outline.Outline,
    "opening": opening.Opening,
    "preview": opening.Preview,
    "framework": framework.Framework,
    "plot": units.WindowPlot,
    "beats": beats.Beats,
    "seam": seams.Seam,
    "threads": threads.Echoes,
    "arc": arcs.Arcs,
    "storylines": storylines.Storylines,
    "rhythm": rhythm.Rhythm,
    "emotion": emotion.Emotion,
    "report": report.Report,
}


def _plot(answer, packet, points):
    chapters = re.findall(r"^\[(\d+)\]", section(packet, "各章概要"), re.MULTILINE)
    edges = sorted({len(chapters) * step // 3 for step in range(4)})
    answer["units"] = [
        answer["units"][0]
        | {"title": f"单元{chapters[a]}", "points": [f"{chapters[a]}-{chapters[b - 1]}"], "open": b == edges[-1]}
        for a, b in pairwise(edges)
    ]


def _beats(answer, packet, points):
    spans = re.findall(r"^\d+号 .*? \[(\d+-\d+)\]", section(packet, "剧情单元"), re.MULTILINE)
    repeated = len({span.partition("-")[0] for span in spans}) < len(spans)  # Then they keep their own ranges.
    answer["units"] = [{"points": [] if repeated else [span], "doubtful": []} for span in spans]
    shown = re.findall(r"^\[(\d+\.\d+)\]", section(packet, "情节点"), re.MULTILINE)
    thread = answer["threads"][0] | {"planted": shown[0], "recalled": [], "major": True}
    answer["threads"] = [thread | {"repaid": shown[-1] if shown[1:] else None}, thread | {"repaid": None}]


def _threads(answer, packet, points):
    last = re.findall(r"^(\d+)号", section(packet, "前文未回收的伏笔"), re.MULTILINE)[-1]
    answer["echoes"][0] |= {"thread": int(last), "same": None}


def _seam(answer, packet, points):
    left, right = (
        re.findall(r"^(\d+)号", section(packet, h), re.MULTILINE) for h in ("前一段未完的单元", "后一段开头的单元")
    )
    answer["joins"][0] |= {"left": int(left[-1]), "right": int(right[0])}
    answer["joins"][0]["unit"]["title"] = "接起来的单元"


def _storylines(answer, packet, points):
    answer["storylines"][0]["units"] = ["U1-" + re.findall(r"^U\d+", packet, re.MULTILINE)[-1]]
    answer["doubts"] = []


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
        involved = ",".join((people * 2)[index % 3 :][:2])
        tags = f"{KINDS[index % 8][0]}悬{TONES[index % 5][0]}{PACES[index % 4][0]}"
        fields = f"{run[0][0]}-{run[-1][0]}|第{index + 1}件事|{event}|{involved}||||{tags}"
        lines.append(f"点{'' if index % 4 else '*'}|{fields}|{run[0][0] if index == 1 else ''}")
    lines += [f"人物|{name}|主||{FILLER}" for name in people]
    lines += [f"概要|{FILLER * 8}", f"技法|{FILLER}|{FILLER}|信息差|好奇|{FILLER}", "情绪|平|紧|惊|疑"]
    lines.append(f"卡点|{HOOKS[len(packet) % len(HOOKS)]}：{FILLER}")
    return "\n".join(lines + [f"{label}|{FILLER}" for label in ("结构", "技巧", "伏笔")])


PARTICULARS = {"plot": _plot, "seam": _seam, "storylines": _storylines, "beats": _beats, "threads": _threads}
WHOLE = {"summary": summary}
