"""Stage 3, first step: what drives the book, judged from its two ends."""

from typing import Literal

from chaiwen.evidence.address import Address
from chaiwen.library.book import Book, Chapter
from chaiwen.stages.forms import Cited, Form, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.outline import Outline, book_lines, opening_basis
from chaiwen.stages.packets import title_line, within
from chaiwen.stages.story import Story, readable, with_text


class Framework(Form):
    type: Literal["升级流", "复仇线", "日常单元", "多线交织", "蜕变成长", "混合"]
    drive: Text
    conflict: Text
    upgrade: Text
    rhythm: Text
    evidence: Cited


def both_ends(book: Book) -> list[Chapter]:
    chapters = [chapter for chapter in readable(book) if chapter.kind == "chapter"] or readable(book)
    return list(dict.fromkeys([*chapters[:3], *chapters[-3:]]))


def framework_lines(framework: Framework | None) -> list[str]:
    return within(1_500, framework.lines("type", "drive", "conflict", "upgrade", "rhythm")) if framework else []


def framework_job(book: Book, outline: Outline | None, ends: Story) -> Job[Framework]:
    """Its packet shows chapters and no points, so the answer stays valid when the book's end moves."""
    sections = {
        "书": book_lines(book, outline) + (within(1_000, outline.lines("outline")) if outline else []),
        "目录": within(4_000, map(title_line, readable(book))),
        "首尾各章的概要": ends.synopsis_lines(5_000),
        "首尾各章的写法": within(5_000, (f"[{c.number}] {s.formula.structure}" for c, s in ends.entries)),
    }
    citable = [Address(chapter.number) for chapter in with_text(book)]
    return form_job("framework", "3", "故事框架", Framework, sections, citable, basis=opening_basis(book))
