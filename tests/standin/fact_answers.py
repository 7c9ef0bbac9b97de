"""Answers for the jobs that hold claims to the book."""

import json
import re

from chaiwen.stages import recheck

FORMS = {
    "recheck": recheck.Corrections,
}


def unchanged_sentences(packet):
    asked = re.findall(r"^## 第 (\d+) 句\n(?:.*\n)??原句：(.*)", packet, re.MULTILINE)
    return json.dumps({"sentences": [{"number": int(n), "text": text} for n, text in asked]}, ensure_ascii=False)


PARTICULARS = {}
WHOLE = {"recheck": unchanged_sentences}
