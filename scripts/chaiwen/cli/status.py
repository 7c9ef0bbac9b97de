"""`status`: reads a library and changes nothing, so it also works during a run."""

from dataclasses import asdict
from pathlib import Path

import click

from chaiwen.cli.common import echo_json, json_option, library_argument
from chaiwen.cli.messages import about_book, outcome


@click.command()
@library_argument
@json_option
def status(root: Path, as_json: bool) -> None:
    """查看拆到了哪里。"""
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.status import status_of
    from chaiwen.engine.work import work
    from chaiwen.library.book import open_book
    from chaiwen.library.shelf import Shelf

    book = open_book(root)
    found = status_of(book, work(book, Orders(writes=False)))
    if as_json:
        echo_json({"title": book.title, **asdict(found), "newer_renderings": Shelf(root).newer_renderings()})
        return
    stages = [f"  {s.name}：{s.state}{f' {s.done}/{s.total}' if s.total else ''}" for s in found.stages]
    click.echo("\n".join([*about_book(book), *stages, *outcome(book, found)]))
