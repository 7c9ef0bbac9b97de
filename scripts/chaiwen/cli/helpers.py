"""The small helpers that also stand on their own: `check`, `slice` and `merge`."""

from pathlib import Path

import click

from chaiwen.cli.common import PATH, echo_json, json_option, library_argument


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
        click.echo("".join(f"{verdict.file}：{fault}\n" for verdict in faulty for fault in verdict.faults), nl=False)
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
def merge(root: Path) -> None:
    """把各章摘要原样拼成 _章节摘要汇总.md。"""
    from chaiwen.errors import InputError
    from chaiwen.library.files import writing
    from chaiwen.stages.summary.merge import MERGED, merge_summaries

    if not (root / "章节").is_dir():
        raise InputError(f"「{root}」里没有 章节 目录。请指定一本书的拆文库。")
    with writing(root):
        click.echo(f"已合并 {merge_summaries(root)} 份摘要：{root / MERGED}")
