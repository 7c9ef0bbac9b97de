"""Repairing a compact answer line by line, so that one faulty line does not cost a whole answer."""

import re

from chaiwen.stages.job import Repair
from chaiwen.stages.markdown import unfenced
from chaiwen.stages.summary.compact import label_of

_CHANGE = re.compile(r"\s*([改删])\s*[|｜]\s*(\d{1,4})\s*(?:[|｜](.*))?")
_HOW = (
    "只改有问题的行，其余的不要重写。每行一条：改一行写「改|行号|改好的整行」，删一行写「删|行号」，"
    "要补的行按原来的格式直接写出来。"
)


def _lines(answer: str) -> list[str]:
    return [line for line in unfenced(answer).splitlines() if line.strip()]


def _request(answer: str) -> str | None:
    """None for an answer that is not in the compact form, and so has no lines worth keeping."""
    lines = _lines(answer)
    if "点" not in map(label_of, lines):
        return None
    return "\n".join([*(f"{number}：{line}" for number, line in enumerate(lines, 1)), "", _HOW])


def _apply(answer: str, reply: str) -> str:
    """A reply that is a whole answer again takes the earlier one's place."""
    lines, added = dict(enumerate(_lines(answer), 1)), []
    for line in _lines(reply):
        if change := _CHANGE.fullmatch(line):
            lines[int(change[2])] = change[3] or "" if change[1] == "改" else ""
        else:
            added.append(line)
    if {"点", "概要"} <= set(map(label_of, added)) and "概要" in map(label_of, lines.values()):
        return reply
    kept = [line for line in lines.values() if line not in added]
    return "\n".join([*kept, *added])


LINE_REPAIR = Repair(_request, _apply)
