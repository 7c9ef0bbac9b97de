"""The agent's draft, a line for each fact, cut into columns."""

import re
import unicodedata
from typing import NamedTuple

from chaiwen.ledger.artifacts import refuse
from chaiwen.ledger.schema import ENTITY_TYPES

NAME = "底稿"
COLUMNS = {
    "新": "id type name about?",
    "主角": "id",
    "称呼": "id mention confidence",
    "待定": "line mention candidates? reason?",
    "场景": "line place? present? summary",
    "变": "line id field old? new",
    "升": "line id field old? new",
    "得": "line id owner giver?",
    "关系": "line id other relation",
    "规则": "line id content",
    "破例": "line id content",
    "埋": "line id urgency content",
    "诺": "line id urgency content",
    "收": "line id content?",
    "大纲": "verdict node",
    "时间": "text?",
    "钩子": "type? strength?",
    "摘要": "text",
    "承接": "text?",
}
"""A `?` marks a column that may be empty."""
VERDICTS = {"写到": "covered_nodes", "漏写": "missed_nodes", "多出": "extra_nodes"}
_FORMS = {
    ("line", ""): (r"\d{1,5}", "行号"),
    ("urgency", ""): (r"100|\d\d?", "0 到 100 的紧迫度"),
    ("confidence", ""): (r"1(\.0*)?|0(\.\d+)?", "0 到 1 的置信度"),
    ("verdict", ""): ("|".join(VERDICTS), "/".join(VERDICTS)),
    ("type", "新"): ("|".join(ENTITY_TYPES), "/".join(ENTITY_TYPES)),
}
_PROSE = ("about", "reason", "summary", "content", "node", "text")
"""Last columns in which a further bar is part of the text."""


class Entry(NamedTuple):
    tag: str
    columns: dict[str, str]
    source: str

    def fault(self, what: str) -> str:
        return f"「{self.source[:30]}」{what}"


def read_draft(text: str) -> list[Entry]:
    """Lines with no bar, such as a code fence or a greeting, are passed over."""
    entries, faults = [], []
    for source in map(str.strip, text.split("\n")):
        tag, *cells = (cell.strip() for cell in re.split("[|｜]", source.lstrip("-* ")))
        if not cells:
            continue
        entry = Entry(tag, {}, source)
        if tag not in COLUMNS:
            faults.append(entry.fault(f"的第一栏应当是 {'/'.join(COLUMNS)} 之一"))
        elif fault := _fill(entry, cells):
            faults.append(entry.fault(fault))
        else:
            entries.append(entry)
    if not faults and not any(entry.tag == "摘要" for entry in entries):
        faults.append("缺少「摘要」一行")
    if faults:
        refuse(NAME, faults)
    return entries


def _fill(entry: Entry, cells: list[str]) -> str:
    columns = COLUMNS[entry.tag].split()
    while len(cells) > len(columns) and not cells[-1]:
        cells.pop()
    if columns[-1].rstrip("?") in _PROSE and len(cells) > len(columns):
        cells[len(columns) - 1 :] = ["，".join(cells[len(columns) - 1 :])]
    if len(cells) > len(columns) or not all(column.endswith("?") for column in columns[len(cells) :]):
        return f"应当有 {len(columns) + 1} 栏，现在是 {len(cells) + 1} 栏"
    for number, (column, cell) in enumerate(zip(columns, [*cells, *[""] * len(columns)], strict=False), 2):
        key = column.rstrip("?")
        if form := _FORMS.get((key, "")) or _FORMS.get((key, entry.tag)):
            cell = unicodedata.normalize("NFKC", cell)
            cell = re.sub(r"(?<=\d)\s*[-~,、].*", "", cell) if key == "line" else cell
            if not re.fullmatch(form[0], cell):
                return f"的第 {number} 栏应当是{form[1]}"
        if not cell and key == column:
            return f"的第 {number} 栏不能为空"
        entry.columns[key] = cell
    return ""
