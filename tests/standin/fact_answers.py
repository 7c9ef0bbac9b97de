"""Answers for the jobs that hold claims to the book."""

import json
import re

from chaiwen.stages import reading, recheck

FORMS = {
    "reading": reading.Remarks,
    "recheck": recheck.Corrections,
}


def unchanged_sentences(packet):
    asked = re.findall(r"^## 第 (\d+) 句\n(?:.*\n)??原句：(.*)", packet, re.MULTILINE)
    return json.dumps({"sentences": [{"number": int(n), "text": text} for n, text in asked]}, ensure_ascii=False)


def objection(packet, words, paragraph, verdict="矛盾"):
    """A reading that objects to each claim with these words."""
    numbers = re.findall(rf"^(\d+)\. (?:〔.*〕)?[^〔〕\n]*{words}[^〕\n]*$", packet, re.MULTILINE)
    row = {"paragraph": paragraph, "book": "原文不是这样", "words": words, "verdict": verdict}
    return json.dumps({"problems": [{"number": int(number), **row} for number in numbers]}, ensure_ascii=False)


PARTICULARS = {}
WHOLE = {"reading": lambda packet: '{"problems": []}', "recheck": unchanged_sentences}
