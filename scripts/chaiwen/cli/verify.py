"""`verify`: every checkable claim in a library against its book."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.common import echo_json, json_option, library_argument

if TYPE_CHECKING:
    from chaiwen.verify.library import Entry

_GROUPS = {"faults": "与原文不符或找不到", "doubts": "存疑", "checked": "已核对", "uncheckable": "无法核对"}
_LISTED = ("faults", "doubts")
_CAUTION = (
    "「存疑」只是字面上对不上，多半没有错，有空时可以对照原文看一眼。"
    "「已核对」只表示这些名字、数目、引文和出处确实存在，不表示句子里的理解和评价是对的。"
)
_WIDTH = 160


def _record(entry: "Entry") -> dict[str, object]:
    finding, passage = entry.finding, entry.finding.passage
    source = passage and {
        "chapter": passage.address.chapter,
        "paragraph": passage.address.paragraph,
        "text": passage.text,
    }
    fact = {"kind": finding.kind, "verdict": finding.verdict, "fact": finding.words, "reason": finding.reason}
    return {"file": entry.file, "line": entry.line, "claim": entry.claim, **fact, "source": source}


def _short(text: str, width: int = _WIDTH) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[:width]}…"


def _described(entry: "Entry") -> str:
    finding, passage = entry.finding, entry.finding.passage
    lines = [
        f"{entry.file}:{entry.line}  {_short(finding.words, 30)}：{finding.reason}",
        f"  库里：{_short(entry.claim)}",
    ]
    return "\n".join(lines + ([f"  原文：{passage.text}（{passage.address.label}）"] if passage else []))


@click.command()
@library_argument
@click.option("--all", "everything", is_flag=True, help="把已核对的和无法核对的也逐条列出。")
@json_option
def verify(root: Path, everything: bool, as_json: bool) -> None:
    """拿原文核对拆文库里的名字、等级、数目、引文和出处。不调用模型，不改动文件。"""
    from chaiwen.verify import library

    counts: Counter[str] = Counter()
    shown: dict[str, list[Entry]] = {group: [] for group in _GROUPS if everything or group in _LISTED}
    for entry in library.verify(root):
        finding = entry.finding
        group: str = "faults" if finding.is_fault else "doubts" if finding.is_doubt else finding.verdict
        counts[group] += 1
        if group in shown:
            shown[group].append(entry)
    if as_json:
        listed = {group: list(map(_record, entries)) for group, entries in shown.items()}
        echo_json({"counts": {group: counts[group] for group in _GROUPS}, **listed, "note": _CAUTION})
    else:
        for group in filter(shown.get, shown):
            click.echo("\n".join([f"== {_GROUPS[group]} ==", *map(_described, shown[group]), ""]))
        click.echo("；".join(f"{label} {counts[group]} 处" for group, label in _GROUPS.items()) + f"。\n{_CAUTION}")
    if counts["faults"]:
        raise SystemExit(1)
