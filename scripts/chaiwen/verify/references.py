"""Addresses and ids as the pages spell them, and whether they lead anywhere."""

import re
from collections.abc import Collection, Iterable, Iterator

from chaiwen.evidence.address import Address, Span
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.witness import Witness
from chaiwen.evidence.wording import QUOTATION
from chaiwen.source.numerals import NUMERAL, value_of
from chaiwen.verify.lines import Line

_TO = r"\s*[-–—~～至到]\s*"
_PLACE = rf"(?P<mark>[P¶])(?P<first>\d{{1,6}})(?:{_TO}[P¶]?(?P<last>\d{{1,6}})(?![\d章]))?"
_LABEL = re.compile(
    rf"第\s*(?P<chapters>{NUMERAL}(?:(?:{_TO}第?|\s*[/、,，]\s*){NUMERAL})*)\s*章(?:\s*{_PLACE})?"
    rf"|(?=¶){_PLACE.replace('?P<', '?P<own_')}"
)
_BRACKETED = re.compile(r"([（(][^（()）]{1,400}[）)])")
_MARK = re.compile("[章¶-]")
_BETWEEN = re.compile(r"[\s；;，,、至见]*")
_OPENING = re.compile(rf"{_BETWEEN.pattern}[第¶]")
_ID = re.compile(r"(?<![A-Za-z])(?:EM|RH|TR|EV|RV|AX|REL)-\d{1,6}")


def spans_in(text: str, own: int | None = None) -> list[Span]:
    """`own` is the chapter that a bare ¶ belongs to."""
    spans = []
    for found in _LABEL.finditer(text) if _MARK.search(text) else ():
        mark, first, last = (found[name] or found[f"own_{name}"] for name in ("mark", "first", "last"))
        runs = [re.findall(NUMERAL, run) for run in re.split("[/、,，]", found["chapters"] or "") if run]
        chapters = [(value_of(run[0]), value_of(run[-1])) for run in runs] or [(own, own)]
        for opening, closing in chapters:
            if opening is None or closing is None:
                continue
            if not mark:
                spans.append(Span(Address(opening), Address(closing)))
            else:
                ends = (int(first), int(last or first))
                spans.append(Span(*(Address(closing, n) if mark == "P" else Address(closing, 0, n) for n in ends)))
    return spans


def is_only_addresses(text: str) -> bool:
    return bool(_OPENING.match(text) and _BETWEEN.fullmatch(_LABEL.sub("", text)))


def as_cited(text: str, own: int | None) -> str:
    """The text as a model wrote it: （第3章 P5） is `[3.5]` again, and other addresses and ids are gone."""

    def written(part: str) -> str:
        if _BRACKETED.fullmatch(part) and is_only_addresses(part[1:-1]):
            return "".join(f"[{a}]" if a == b else f"[{a}-{b}]" for a, b in spans_in(part, own))
        return _ID.sub(" ", _LABEL.sub(" ", part))

    text = text.replace("[", "〔").replace("]", "〕")
    return "".join(map(written, _BRACKETED.split(text))) if _MARK.search(text) else text


def _dead_end(address: Address, witness: Witness) -> str:
    if address.chapter not in witness.book.positions:
        return f"这本书没有第{address.chapter}章"
    if address.paragraph > (count := len(witness.book.chapter(address.chapter))):
        return f"第{address.chapter}章只有 {count} 段"
    if address.point and address.point not in witness.notes.get(address.chapter, {}):
        return f"第{address.chapter}章的摘要里没有 P{address.point}"
    return ""


def check_addresses(text: str, own: int | None, witness: Witness) -> Iterator[Finding]:
    for span in spans_in(QUOTATION.sub("", text), own):
        reason = _dead_end(span.first, witness) or _dead_end(span.last, witness)
        yield Finding("address", "not_found" if reason else "checked", span.label, reason or "有这个位置")


def defined_ids(lines: Iterable[Line]) -> Iterator[str]:
    """An id is defined where it opens a row or a heading. A disclosure's steps are defined in its event's row."""
    for line in lines:
        if (found := _ID.match(line.cells[0])) and (line.columns or line.raw.startswith("#")):
            yield found[0]
            if found[0].startswith("EV"):
                yield from (name for name in _ID.findall(line.raw) if name.startswith("RV"))


def check_ids(text: str, defined: Collection[str]) -> Iterator[Finding]:
    for name in _ID.findall(text) if "-" in text else ():
        known = name in defined
        yield Finding("id", "checked" if known else "not_found", name, "有这个编号" if known else "库里没有这个编号")
