"""The `chaiwen` command. Commands import what they need when they run, so each starts quickly."""

import io
import os
import sys

import click

from chaiwen.cli.analyze import analyze
from chaiwen.cli.helpers import check, merge, slice_chapter
from chaiwen.cli.scan import scan
from chaiwen.cli.serial import next_jobs, submit
from chaiwen.cli.status import status
from chaiwen.errors import ChaiwenError


@click.group(commands=[scan, analyze, status, check, slice_chapter, merge, next_jobs, submit])
@click.help_option("-h", "--help", help="显示帮助。")
def commands() -> None:
    """拆文：把一部长篇小说拆成一座有出处的拆文库。"""


def main() -> None:
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8" and os.environ.get("PYTHONUTF8") != "1":
        # A legacy locale cannot spell the library's file names.
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        commands(prog_name="chaiwen", windows_expand_args=False)
    except ChaiwenError as error:
        click.echo(error, err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        advice = "请确认磁盘还有空间、目录可以写入、文件没有被别的程序占用，再运行一次。已完成的部分都还在。"
        click.echo(f"读写文件失败：{error}\n{advice}", err=True)
        sys.exit(1)
