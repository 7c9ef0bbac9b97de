"""A library's files as the lines that `notes` keeps. Files are read as they stand, whoever wrote or edited them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chaiwen.errors import InputError
from chaiwen.library.book import Book
from chaiwen.library.files import read_if_present
from chaiwen.library.shelf import Shelf
from chaiwen.search.notes import Point, Remark, line_of
from chaiwen.stages.summary.document import read_document, summary_name
from chaiwen.stages.summary.fields import names
from chaiwen.verify.lines import Line, read_lines
from chaiwen.verify.references import is_only_addresses, spans_in

_CAST = "角色/角色关系.md"
_CITED = re.compile(r"([^。（]*(?:（(?!第\d)[^。（]*)*)。?（(第\d[^（）]*)）")
_LABEL = re.compile(r"[^：，。（]{1,12}(?=：)")
_WIDEST = 4
"""A remark on more points than this is about none of them in particular."""
_LONGEST = 120


def page_text(path: Path) -> str:
    """Empty if the file is missing or is no text."""
    try:
        return read_if_present(path)
    except InputError:
        return ""


def _name_lines(people: Iterable[Iterable[str]]) -> str:
    return "".join("、".join("".join(name.split()) for name in person) + "\n" for person in people)


def summary(book: Book, number: int) -> tuple[str, str]:
    """Nothing, if it tells of a chapter that has since been rewritten."""
    if Shelf(book.root).summary_is_outdated(book.chapter(number)):
        return "", ""
    document = read_document(page_text(book.root / summary_name(number)))
    lines = []
    for p in document.points:
        first, last = map(str, p.span) if p.span else ("", "")
        labels = p.kind, p.tone, "、".join(p.people)
        lines.append(line_of(Point(str(p.number), first, last, *labels, p.title, p.event, f"{p.place}；{p.item}")))
    people = {name: [name] for point in document.points for name in point.people}
    people |= {mention.name: [mention.name, *mention.aliases] for mention in document.cast}
    return "".join(lines), _name_lines(people.values())


def _statements(line: Line) -> Iterator[tuple[str, str]]:
    """Words, and the addresses given for them: in brackets after them, or in a cell of their row."""
    label = line.cells[0][:20] if line.columns else found[0] if (found := _LABEL.match(line.cells[0])) else ""
    plain = [cell for cell in line.cells if "（第" not in cell and not is_only_addresses(cell)]
    for cell in line.cells:
        if line.columns and is_only_addresses(cell):
            yield "；".join(plain)[:_LONGEST], cell
        elif "（第" in cell:
            yield from ((f"{label}；{words[-_LONGEST:]}", places) for words, places in _CITED.findall(cell))


def page(root: Path, name: str) -> tuple[str, str]:
    lines = list(read_lines(page_text(root / name)))
    topic = Path(name).stem if name.startswith(("设定", "角色")) and name != _CAST else ""
    remarks = (
        Remark(str(first.chapter), first.place[0], first.place[1:], last.place[1:], f"{topic}；{words}")
        for line in lines
        for words, places in _statements(line)
        for first, last in spans_in(places)
        if first.place and last.point - first.point < _WIDEST
    )
    rows = (line for line in lines if name == _CAST and line.heading == "人物总表" and line.cell("角色"))
    cast = ((row.cell("分级"), row.cell("角色"), *names(row.cell("已合并", "别名"))) for row in rows)
    return "".join(dict.fromkeys(map(line_of, remarks))), _name_lines(cast)
