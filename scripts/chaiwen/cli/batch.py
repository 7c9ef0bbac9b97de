"""`batch`: the whole analysis of one book or of many, through the Message Batches service."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chaiwen.cli.common import PATH, budget_option, echo_lines, interruptible, read_source, splitting_options, tell
from chaiwen.cli.ending import wrap_up
from chaiwen.cli.messages import NO_SUMMARIES, about_book, basis, outcome, unpriced, use
from chaiwen.errors import ChaiwenError, InputError

if TYPE_CHECKING:
    from chaiwen.engine.batch.rounds import Rounds
    from chaiwen.engine.tally import Tally

_LATER = "已提交的任务还在服务端继续。再运行同一条命令会取回结果并接着做，不会重复花钱。"


def _key() -> str:
    if not find_spec("anthropic"):
        raise ChaiwenError('批量拆解需要 anthropic 库。请运行 pip install "anthropic>=2,<3"，再重新运行。')
    if not (key := os.environ.get("ANTHROPIC_API_KEY", "").strip()) or not key.isascii():
        raise ChaiwenError(
            "批量拆解要用 Anthropic 的 API 密钥，订阅登录和第三方服务都不行。"
            "请把密钥设进环境变量 ANTHROPIC_API_KEY，或改用 analyze。"
        )
    return key


def _taken_in(
    path: Path, out: Path | None, encoding: str | None, pattern: str | None, locks: ExitStack
) -> Iterator[Path | ChaiwenError]:
    """Each book's library, locked and quoted. Among many books, one that cannot be read holds up no other."""
    from chaiwen.engine.batch.books import books_in
    from chaiwen.engine.prices import BATCH_SHARE
    from chaiwen.engine.quote import quote
    from chaiwen.engine.settings_file import read_settings
    from chaiwen.library.files import writing
    from chaiwen.library.intake import take_in

    paths, taken = books_in(path), dict[Path, Path]()
    for one in paths:
        try:
            source, root = read_source(one, out if one == path else None, encoding, pattern)
            root = out / root.name if out and one not in (path, root) else root
            if (first := taken.setdefault(root.resolve(), one)) != one:
                raise InputError(f"它和「{first}」书名相同。请单独运行，用 --out 另选一个目录。")
            settings = read_settings(root)
            locks.enter_context(writing(root))
            book = take_in(source, root)
        except ChaiwenError as error:
            if one == path:
                raise
            yield ChaiwenError(f"跳过「{one}」：{error}")
            continue
        cost = quote(book, settings)
        estimate = f"{basis(settings)}的半价，从头做起粗估约 {cost.full.usd * BATCH_SHARE:.2f} 美元。"
        click.echo("\n".join([*about_book(book), estimate, *unpriced(cost.unpriced_models)]))
        yield root


def _report(rounds: "Rounds", tally: "Tally", cancel: bool) -> bool:
    """Whether the book is where the author wanted it."""
    from chaiwen.engine.status import status_of
    from chaiwen.engine.usage import bill

    status = status_of(book := tally.analysis.book, tally)
    click.echo(
        f"《{book.title}》" + "\n".join([*outcome(book, status), *use(bill(rounds.log.calls(), rounds.settings))])
    )
    if cancel:
        return True
    echo_lines(wrap_up(tally, full=True))
    if "5" not in tally.finished:
        click.echo(tally.halt or NO_SUMMARIES, err=True)
    return status.state == "completed"


def _run(roots: Sequence[Path], key: str, budget: float | None, cancel: bool, wait: bool) -> bool:
    from chaiwen.engine.batch.driver import Driver
    from chaiwen.engine.batch.rounds import Rounds
    from chaiwen.engine.batch.service import Service
    from chaiwen.engine.settings_file import read_settings

    service, ends = Service(key), []
    books = [Rounds(root, read_settings(root), service, tell) for root in roots]
    for rounds, end in Driver(books, budget, cancel, tell).run(wait):
        if isinstance(end, ChaiwenError):
            click.echo(f"{rounds.root.name}：{end}", err=True)
        ends.append(not isinstance(end, ChaiwenError) and _report(rounds, end, cancel))
    if len(ends) < len(books):
        raise ChaiwenError(f"还没拆完。{_LATER}")
    return all(ends)


@click.command()
@click.argument("path", metavar="BOOK", type=PATH)
@click.option("--out", metavar="DIR", type=PATH, help="拆文库的目录；有多本书时，每本在它下面各占一个。")
@splitting_options
@budget_option
@click.option("--no-wait", is_flag=True, help="取回已有的结果、提交下一轮就退出，不等待。")
@click.option("--cancel", is_flag=True, help="撤回还没处理的任务，收下已答完的，不再提交。")
def batch(
    path: Path,
    out: Path | None,
    encoding: str | None,
    pattern: str | None,
    budget: float | None,
    no_wait: bool,
    cancel: bool,
) -> None:
    """用半价的批量服务完整拆解一本书，或一个文件夹里的每本书。需要 API 密钥。"""
    key = _key()
    with interruptible(f"已停止。{_LATER}"), ExitStack() as locks:
        found = list(_taken_in(path, out, encoding, pattern, locks))
        roots = [root for root in found if isinstance(root, Path)]
        echo_lines((error for error in found if error not in roots), err=True)
        if roots and not cancel:
            click.echo("任务分十几轮提交，每轮多在一小时内，最长 24 小时。随时可以关掉，再运行同一条命令会接着做。")
        if not _run(roots, key, budget, cancel, not no_wait) or roots != found:
            raise SystemExit(1)
