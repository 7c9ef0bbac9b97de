"""`report`: the library as one page. It takes no lock on a library of ours, so it also works during a run."""

from pathlib import Path

import click

from chaiwen.cli.common import library_argument, read_source


@click.command()
@library_argument
@click.option("--share", is_flag=True, help="另写一份不含小说原文的分享版，完整版不动。")
def report(root: Path, share: bool) -> None:
    """把拆文库做成一个网页，双击就能看，每条结论都能点回原文。不调用模型。"""
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.work import work
    from chaiwen.library.book import TABLE, open_book
    from chaiwen.library.files import writing
    from chaiwen.library.intake import take_in
    from chaiwen.library.older import is_library
    from chaiwen.report.writing import write_report

    if is_library(root) and not (root / TABLE).is_file():
        source, _ = read_source(root, None, None, None)
        with writing(root):
            take_in(source, root)
    path = write_report(work(open_book(root), Orders(writes=False)).analysis, share)
    content = "里面没有小说原文。" if share else "里面有小说全文；要发给别人，请加 --share 另写一份。"
    click.echo(f"已写好：{path}\n双击打开，不用联网。{content}")
