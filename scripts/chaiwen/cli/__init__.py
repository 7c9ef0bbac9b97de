"""The `chaiwen` command. Each subcommand is imported only when it is called, so that all start quickly."""

import io
import os
import sys
from pkgutil import resolve_name

import click

from chaiwen.cli.usage import explained
from chaiwen.errors import ChaiwenError

_COMMANDS = {
    "scan": "scan:scan",
    "analyze": "analyze:analyze",
    "status": "status:status",
    "stop": "stop:stop",
    "check": "helpers:check",
    "verify": "verify:verify",
    "report": "report:report",
    "search": "search:search",
    "compare": "compare:compare",
    "batch": "batch:batch",
    "slice": "helpers:slice_chapter",
    "merge": "helpers:merge",
    "migrate": "helpers:migrate",
    "backfill": "backfill:backfill",
    "next": "serial:next_jobs",
    "submit": "serial:submit",
    "hook": "hook:hook",
    "setup": "setup:setup",
    "doctor": "setup:doctor",
    "init": "ledger:init",
    "preflight": "ledger:preflight",
    "catch-up": "catch_up:catch_up",
    "packet": "commit:packet",
    "artifacts": "commit:write_artifacts",
    "chapter-commit": "commit:chapter_commit",
    "resolve": "commit:resolve",
    "merge-entity": "ledger:merge_entity",
    "continuity": "ledger:continuity",
    "brief": "ledger:brief",
    "index": "index:index",
    "projections": "ledger:projections",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = resolve_name(f"{__name__}.{_COMMANDS[cmd_name]}")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with explained():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with explained():
            return super().invoke(ctx)


@click.group(cls=_Commands)
@click.option("--project-root", metavar="P", default=".", help="自己那本书的目录，给账本的命令用；默认是当前目录。")
@click.help_option("-h", "--help", help="显示帮助。")
def commands(project_root: str) -> None:
    """拆文：把一部长篇小说拆成一座有出处的拆文库，也替自己的书记账。"""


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
