"""`stop`: ends an `analyze` that runs in another process."""

from pathlib import Path

import click

from chaiwen.cli.common import library_argument


@click.command()
@library_argument
def stop(root: Path) -> None:
    """停下正在进行的拆解。完成的部分都会保留。"""
    from chaiwen.engine.stopping import stop_run
    from chaiwen.library.book import open_book

    title = open_book(root).title
    stopped = stop_run(root)
    click.echo(f"《{title}》已停下，完成的部分都已保存。" if stopped else f"《{title}》现在没有正在进行的拆解。")
