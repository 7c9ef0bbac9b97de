"""Arguments and steps that several commands share."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from chaiwen.errors import InputError

if TYPE_CHECKING:
    from chaiwen.source.model import Source

C = TypeVar("C", bound=Callable[..., None])

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)
library_argument = click.argument("root", metavar="DIR", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="输出 JSON。")
full_option = click.option("--full", is_flag=True, help="一直做到最后，不在黄金三章之后停下。")


def book_arguments(command: C) -> C:
    for decorate in (
        click.option("--pattern", metavar="RE", help="章节标题的正则表达式；自动识别不了时使用。"),
        click.option("--encoding", metavar="E", help="原文的文字编码；自动识别不了时使用。"),
        click.option("--out", metavar="DIR", type=PATH, help="拆文库的目录，默认是 拆文库/书名。"),
        click.argument("path", metavar="BOOK", type=PATH),
    ):
        command = decorate(command)
    return command


def read_source(path: Path, out: Path | None, encoding: str | None, pattern: str | None) -> tuple["Source", Path]:
    """The book and the folder of its library. A library's folder stands for the book that it holds."""
    from chaiwen.library.backup import FOLDER
    from chaiwen.library.book import TABLE, open_book
    from chaiwen.library.files import legal_name
    from chaiwen.library.intake import read_book
    from chaiwen.library.older import is_library

    if (path / TABLE).is_file():
        path, out = open_book(path).text_path, out or path
    elif is_library(path):
        if not (path / FOLDER).is_dir():
            raise InputError(f"「{path}」里没有原文。请把小说文件作为 BOOK，再用 --out 指定这个拆文库。")
        path, out = path / FOLDER, out or path
    source = read_book(path, encoding=encoding, pattern=pattern)
    return source, out or Path("拆文库", legal_name(source.title))


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))
