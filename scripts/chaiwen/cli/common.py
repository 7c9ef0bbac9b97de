"""Arguments and steps that several commands share."""

import json
import re
import signal
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from chaiwen.errors import ChaiwenError, InputError

if TYPE_CHECKING:
    from chaiwen.library.book import Book
    from chaiwen.source.model import Source

C = TypeVar("C", bound=Callable[..., None])

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)
library_argument = click.argument("root", metavar="DIR", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="输出 JSON。")
full_option = click.option("--full", is_flag=True, help="一直做到最后，不在黄金三章之后停下。")
style_option = click.option("--style", is_flag=True, help="只做文风分析，不必先有章节摘要。")
chapters_option = click.option(
    "--chapters", metavar="RANGE", help="只拆这些章，如 1-100。以后一直照此范围，直到另给一个，或写「全部」。"
)


def stages_of(full: bool, style: bool) -> tuple[str, ...]:
    from chaiwen.stages.job import PREVIEW_STAGES, STAGES, STYLE_STAGES

    if full and style:
        raise InputError("--full 已经包含文风，和 --style 只能选一个。")
    return tuple(STAGES) if full else STYLE_STAGES if style else PREVIEW_STAGES


def shelved(source: "Source", root: Path, chapters: str | None) -> "Book":
    """The book in its library, with the range to analyse. The caller holds the lock."""
    from chaiwen.library.intake import take_in
    from chaiwen.library.scope import parse_scope, set_scope
    from chaiwen.stages.story import with_text

    scope = parse_scope(chapters) if chapters is not None else None
    book = take_in(source, root)
    if scope:
        set_scope(root, scope, [chapter.number for chapter in with_text(book)])
    return book


def _dollars(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    found = re.fullmatch(r"\$?(\d+\.?\d*|\.\d+) *(?:美元|usd)?", unicodedata.normalize("NFKC", text).strip().lower())
    if not found:
        raise InputError(f"--budget 后面应是美元数，如 5 或 0.5，不是「{text}」。人民币请先换算。")
    return float(found[1])


budget_option = click.option(
    "--budget", metavar="USD", callback=_dollars, help="累计最多花多少美元（含以前用掉的），快到时暂停。"
)


@contextmanager
def interruptible(message: str) -> Iterator[None]:
    """Being told to end, or losing the terminal, counts as Ctrl-C, so that no worker is left behind."""

    def interrupt(number: int, frame: object) -> None:
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, None)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # `nohup` ignores one.
    for number in heeded:
        signal.signal(number, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        raise ChaiwenError(message) from None
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)


def splitting_options(command: C) -> C:
    pattern = click.option("--pattern", metavar="RE", help="章节标题的正则表达式；自动识别不了时使用。")
    return click.option("--encoding", metavar="E", help="原文的文字编码；自动识别不了时使用。")(pattern(command))


def book_arguments(command: C) -> C:
    out = click.option("--out", metavar="DIR", type=PATH, help="拆文库的目录，默认是 拆文库/书名。")
    return click.argument("path", metavar="BOOK", type=PATH)(out(splitting_options(command)))


def read_source(path: Path, out: Path | None, encoding: str | None, pattern: str | None) -> tuple["Source", Path]:
    """The book and the folder of its library. A library's folder stands for the book that it holds."""
    from chaiwen.library.backup import FOLDER
    from chaiwen.library.book import TABLE, open_book
    from chaiwen.library.intake import default_root, read_book
    from chaiwen.library.older import is_library

    if (path / TABLE).is_file():
        path, out = open_book(path).text_path, out or path
    elif is_library(path):
        if not (path / FOLDER).is_dir():
            raise InputError(f"「{path}」里没有原文。请把小说文件作为 BOOK，再用 --out 指定这个拆文库。")
        path, out = path / FOLDER, out or path
    source = read_book(path, encoding=encoding, pattern=pattern, out=out)
    return source, out or default_root(source.title)


def tell(sentence: str) -> None:
    """News from a long run, with the time of day."""
    click.echo(f"{time.strftime('%H:%M')} {sentence}")


def echo_lines(lines: Iterable[object], err: bool = False) -> None:
    """Prints nothing if there are none."""
    click.echo("".join(f"{line}\n" for line in lines), nl=False, err=err)


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))
