"""What the ledger's commands share: the project's folder, and an answer on one line of JSON."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from chaiwen.errors import ChaiwenError
from chaiwen.ledger.home import LAST_CHAPTER, Refusal, dumps

CHAPTER = click.IntRange(0, LAST_CHAPTER)
chapter_option = click.option("--chapter", type=CHAPTER, metavar="N", required=True, help="章号。")
first_option = click.option("--from", "first", type=CHAPTER, metavar="N", default=0, help="从这一章起。")
last_option = click.option("--to", "last", type=CHAPTER, metavar="N", default=LAST_CHAPTER, help="到这一章为止。")


def in_project(command: Callable[..., object]) -> Callable[..., None]:
    """Gives the command the project's root. It returns its data, or a page as a string."""

    @wraps(command)
    def run(**options: Any) -> None:
        try:
            if not (root := click.get_current_context().find_root().params["project_root"]).strip():
                raise Refusal("NOT_FOUND", "--project-root 是空的。请给出书的目录。")
            data = command(Path(root).expanduser(), **options)
        except Refusal as refusal:
            _fail(refusal.code, str(refusal), **refusal.details)
        except ChaiwenError as error:
            _fail("FAILED", str(error))
        except OSError as error:
            advice = "请确认磁盘还有空间、目录可以写入、文件没有被别的程序占用。已提交的章节都还在。"
            _fail("IO_ERROR", f"读写文件失败：{error}。{advice}")
        else:
            click.echo(data if isinstance(data, str) else dumps({"status": "success", "data": data}))

    return run


def _fail(code: str, message: str, /, **details: object) -> None:
    click.echo(dumps({"status": "error", "error": {"code": code, "message": message, **details}}))
    sys.exit(1)
