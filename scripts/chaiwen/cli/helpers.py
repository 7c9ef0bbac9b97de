"""The small helpers that also stand on their own: `check`, `slice`, `migrate` and `merge`."""

from pathlib import Path

import click

from chaiwen.cli.common import PATH, echo_json, echo_lines, json_option, library_argument, read_source
from chaiwen.errors import InputError


@click.command()
@click.argument("files", metavar="SUMMARY...", type=PATH, nargs=-1, required=True)
@json_option
def check(files: tuple[Path, ...], as_json: bool) -> None:
    """检查章节摘要（文件或所在的目录）。在拆文库里的，还会对照原文。"""
    from dataclasses import asdict

    from chaiwen.stages.summary.files import check_files

    verdicts = list(check_files(files))
    faulty = [verdict for verdict in verdicts if verdict.faults]
    if as_json:
        echo_json([asdict(verdict) for verdict in verdicts])
    else:
        echo_lines(f"{verdict.file}：{fault}" for verdict in faulty for fault in verdict.faults)
        compared = sum(verdict.against_source for verdict in verdicts)
        click.echo(f"检查了 {len(verdicts)} 份摘要（{compared} 份对照了原文），{len(faulty)} 份有问题。")
    if faulty:
        raise SystemExit(1)


@click.command("slice")
@library_argument
@click.argument("number", metavar="N", type=int)
@click.option("--numbered", is_flag=True, help="标出段号，用来查看 ¶ 出处。")
def slice_chapter(root: Path, number: int, numbered: bool) -> None:
    """输出第 N 章的原文。"""
    from chaiwen.library.book import open_book

    book = open_book(root)
    chapter = book.chapter(number)
    text = "\n".join(f"¶{p.number} {p.text}" for p in book.paragraphs(chapter)) if numbered else book.text(chapter)
    click.echo(text.rstrip("\n"))


@click.command()
@library_argument
def migrate(root: Path) -> None:
    """把别的工具建的旧拆文库的进度文件升级到当前格式。不调用模型。"""
    from chaiwen.cli.messages import about_book, outcome
    from chaiwen.engine.work import refresh_progress
    from chaiwen.library.files import writing
    from chaiwen.library.intake import take_in
    from chaiwen.library.older import is_library

    if not is_library(root):
        raise InputError(f"「{root}」里没有 _progress.md，不像是一本书的拆文库。")
    source, _ = read_source(root, None, None, None)
    with writing(root):
        book = take_in(source, root)
        status = refresh_progress(book)
    click.echo("\n".join([*about_book(book), *outcome(book, status)]))


@click.command()
@library_argument
def merge(root: Path) -> None:
    """把各章摘要原样拼成 _章节摘要汇总.md。"""
    from chaiwen.library.files import writing
    from chaiwen.stages.summary.merge import MERGED, merge_summaries

    if not (root / "章节").is_dir():
        raise InputError(f"「{root}」里没有 章节 目录。请指定一本书的拆文库。")
    with writing(root):
        click.echo(f"已合并 {merge_summaries(root)} 份摘要：{root / MERGED}")
