"""`status`: reads a library and changes nothing, so it also works during a run."""

from dataclasses import asdict
from pathlib import Path

import click

from chaiwen.cli.common import echo_json, json_option, library_argument
from chaiwen.cli.messages import about_book, outcome, use


@click.command()
@library_argument
@json_option
def status(root: Path, as_json: bool) -> None:
    """查看拆到了哪里，各阶段用了多少钱。"""
    from chaiwen.engine.batch.journal import open_batches
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.pause import pause_of
    from chaiwen.engine.settings_file import read_settings
    from chaiwen.engine.status import status_of
    from chaiwen.engine.usage import UsageLog, bill
    from chaiwen.engine.work import work
    from chaiwen.library.book import open_book
    from chaiwen.library.shelf import Shelf

    book = open_book(root)
    used, pause = bill(UsageLog(root).calls(), read_settings(root)), pause_of(root) or open_batches(root)
    found = status_of(book, work(book, Orders(writes=False)))
    if as_json:
        more = {"newer_renderings": Shelf(root).newer_renderings(), "usage": asdict(used), "pause": pause}
        echo_json({"title": book.title, **asdict(found), **more})
        return
    stages = [f"  {s.name}：{s.state}{f' {s.done}/{s.total}' if s.total else ''}" for s in found.stages]
    click.echo("\n".join([*about_book(book), *stages, *use(used), *outcome(book, found), *filter(None, [pause])]))
