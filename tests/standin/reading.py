"""What the stand-in reads out of a packet."""

import re

FILLER = "这是替身模型填的一句话，只用来占位"


def job_id(packet):
    return re.search(r"任务编号：(\S+)", packet)[1]


def section(packet, heading):
    found = re.search(rf"^## {heading}\n(.*?)\n\n", packet, re.MULTILINE | re.DOTALL)
    return found[1] if found else ""


def words(text):
    """Runs of Chinese that are safe inside any field."""
    return "".join(re.findall("[\u4e00-\u9fff]", text))


def listed(packet, heading):
    return re.findall(r"^- ([^｜（]+)", section(packet, heading), re.MULTILINE)
