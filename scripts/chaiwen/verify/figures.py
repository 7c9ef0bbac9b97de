"""What a library says about the book's size."""

import re
from collections.abc import Iterator, Mapping

from chaiwen.evidence.amounts import amounts_in
from chaiwen.evidence.finding import Finding
from chaiwen.verify.lines import Line
from chaiwen.verify.references import spans_in

_STATED = re.compile(r"(总字数|总章数|^字数)\s*[：:|]\s*([^|（(，]{1,20})")
_LEEWAY = 0.15
"""Tools differ in whether they count punctuation and headings."""


def _compare(stated: str, true: int, leeway: float) -> Iterator[Finding]:
    for amount in amounts_in(stated)[:1]:
        right = abs(amount.value - true) <= leeway * true
        yield Finding("figure", "checked" if right else "contradicted", stated.strip(), f"程序数出来是 {true}")


def check_figures(line: Line, own: int | None, chars: Mapping[int, int]) -> Iterator[Finding]:
    """`chars` holds each chapter's length."""
    for label, stated in _STATED.findall("|".join(line.cells)):
        if label == "总章数":
            yield from _compare(stated, len(chars), 0)
        elif label == "总字数":
            yield from _compare(stated, sum(chars.values()), _LEEWAY)
        elif own is not None and own in chars:
            yield from _compare(stated, chars[own], _LEEWAY)
    for first, last in spans_in(line.cell("章节"))[:1]:
        if first == last and not first.place and first.chapter in chars:
            yield from _compare(line.cell("字数"), chars[first.chapter], _LEEWAY)
