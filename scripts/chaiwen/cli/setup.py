"""`setup` and `doctor`, for the current folder."""

import sys
from pathlib import Path

import click
from click.core import ParameterSource

from chaiwen.errors import InputError
from chaiwen.project.doctor import examine
from chaiwen.project.finding import Level
from chaiwen.project.install import install, uninstall


@click.command()
@click.option("--allow", is_flag=True, help="同时添加权限规则，让 Claude Code 运行拆文命令时不再逐次确认。")
@click.option("--undo", is_flag=True, help="撤销：移除部署的子代理和权限规则。改过的文件和拆文库都保留。")
def setup(allow: bool, undo: bool) -> None:
    """把当前文件夹准备好：部署或更新子代理，检查环境。"""
    if click.get_current_context().find_root().get_parameter_source("project_root") is ParameterSource.COMMANDLINE:
        # /story-commit may run any command after this option without asking.
        raise InputError("setup 只准备当前文件夹，不能和 --project-root 一起用。")
    if allow and undo:
        raise InputError("--allow 和 --undo 只能选一个。")
    changes = uninstall(Path.cwd()) if undo else install(Path.cwd(), allow)
    click.echo("\n".join(changes) or "没有需要改动的地方。")
    if not undo:
        click.echo()
        _report()


@click.command()
def doctor() -> None:
    """检查环境和当前文件夹，说明哪里不对、该怎么办。不调用模型，不改动文件。"""
    _report()


def _report() -> None:
    findings = examine(Path.cwd())
    for finding in findings:
        click.echo(finding)
    faults = sum(finding.level is Level.FAULT for finding in findings)
    click.echo(f"\n有 {faults} 处故障，请照上面的办法处理。" if faults else "\n可以开始拆文了。")
    sys.exit(1 if faults else 0)
