"""Stage 0: what kind of book this is, from its headings and a few pages."""

import json
from collections.abc import Sequence
from itertools import groupby

from chaiwen.evidence.address import Address, without_citations
from chaiwen.library.backfill import genre_in
from chaiwen.library.book import Book, Chapter
from chaiwen.library.shelf import SYNOPSIS
from chaiwen.stages.forms import Cited, Form, Name, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import spread, title_line, within
from chaiwen.stages.pages import Page, page
from chaiwen.stages.story import golden, with_text


class Outline(Form):
    genre: Name
    outline: Cited


def opening_basis(book: Book) -> str:
    """Judgements of the whole book stand when chapters are appended. Only a changed opening makes them stale."""
    return " ".join(f"{chapter.number}:{chapter.digest}" for chapter in golden(book))


def book_lines(book: Book, outline: Outline | None) -> list[str]:
    return within(800, [f"书名：{book.title}", *(outline.lines("genre") if outline else ())])


def _start(book: Book, chapter: Chapter, chars: int) -> str:
    return f"[{chapter.number}] {''.join(p.text for p in book.paragraphs(chapter) if p.story)[:chars]}……"


def outline_job(book: Book) -> Job[Outline]:
    chapters, first = with_text(book), golden(book)
    sections = {
        "书": book_lines(book, None),
        "目录": within(4_000, map(title_line, chapters)),
        "开篇": [_start(book, chapter, 1_200) for chapter in first],
        "后文抽样": [_start(book, chapter, 300) for chapter in spread([c for c in chapters if c not in first], 10)],
    }
    citable = [Address(chapter.number) for chapter in chapters]
    return form_job("outline", "0", "概要", Outline, sections, citable, basis=opening_basis(book))


def outline_from(book: Book, synopsis: str) -> str:
    """Another tool's 概要.md, put as an answer to the outline job."""
    prose = " ".join(line for line in synopsis.splitlines() if len(line) > 60 and not line.startswith("|"))
    outline = f"{without_citations(prose)[:1_000]}[{golden(book)[0].number}]"
    return json.dumps({"genre": genre_in(synopsis)[:30] or "未判断", "outline": outline}, ensure_ascii=False)


def synopsis_pages(book: Book, outline: Outline | None, full_synopsis: Sequence[str] = ()) -> dict[str, Page]:
    volumes = [(name, list(run)) for name, run in groupby(book.chapters, lambda chapter: chapter.volume) if name]
    return {SYNOPSIS: page("synopsis", book=book, outline=outline, full=full_synopsis, volumes=volumes)}
