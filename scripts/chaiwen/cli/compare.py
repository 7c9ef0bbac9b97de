"""`compare`: the author's draft beside other books."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from chaiwen.cli.common import PATH, echo_json, json_option
from chaiwen.cli.search import check_citations, check_option
from chaiwen.errors import InputError

_PAGE = "草稿对比.html"


@click.command()
@click.argument("path", metavar="DRAFT", type=PATH)
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1, required=True)
@click.option("--encoding", metavar="E", help="草稿的文字编码；自动识别不了时使用。")
@click.option("--page", metavar="FILE", type=PATH, help="把对比页写到这里。草稿拆解过时，默认写进它的拆文库。")
@check_option
@json_option
def compare(
    path: Path, folders: Sequence[Path], encoding: str | None, page: Path | None, answer: Path | None, as_json: bool
) -> None:
    """把草稿和拆过的书放在一起：文风、节奏，以及太像的段落和名字。不调用模型。"""
    from chaiwen.compare import comparison
    from chaiwen.compare.messages import described
    from chaiwen.compare.texts import read_draft
    from chaiwen.search.citations import DRAFT, text_of
    from chaiwen.search.libraries import open_books

    books = open_books(folders)
    draft = read_draft(path, encoding, {book.root.parent for book in books})
    books = [book for book in books if book.root in folders or not draft.is_in(book.root)]
    if not books:
        raise InputError("拆文库里只有草稿自己，没有可以对比的书。请先用 scan 或 analyze 读入一本。")
    if answer:
        check_citations(answer, {book.title: text_of(book) for book in books} | {DRAFT: draft.citable}, as_json)
        return
    result = comparison.compare(draft, books)
    if not page and draft.library and result.pace:
        page = draft.library.root / _PAGE
    if page:
        from chaiwen.compare.page import write_page

        write_page(result, page)
    if as_json:
        echo_json(asdict(result) | {"page": page and str(page)})
    else:
        click.echo("\n".join([*described(result), *([f"对比页：{page}"] if page else [])]))
