"""A mistyped command line, explained in Chinese. Click's own sentences are English."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from chaiwen.errors import InputError


def _wanted(kind: click.ParamType[object]) -> str:
    if not isinstance(kind, click.IntRange):
        return "整数" if kind is click.INT else "有效的值"
    return f"不小于 {kind.min} 的整数" if kind.max is None else f" {kind.min} 到 {kind.max} 之间的整数"


def _cause(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption | click.NoSuchCommand):
        typed = error.option_name if isinstance(error, click.NoSuchOption) else error.command_name
        return f"不认识「{typed}」。" + (f"是不是 {'、'.join(error.possibilities)}？" if error.possibilities else "")
    if isinstance(error, click.BadOptionUsage):
        return f"{error.option_name} 后面{'不用' if 'does not take' in error.message else '还要'}写值。"
    if isinstance(error, click.BadParameter) and (param := error.param):
        name = param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name
        return f"缺少 {name}。" if isinstance(error, click.MissingParameter) else f"{name} 应是{_wanted(param.type)}。"
    if "extra argument" in error.message:
        return f"多出了「{error.message.partition('(')[2][:-1]}」。路径或文字里有空格时，请整个放进引号。"
    return f"{error.param_hint} {error.message}" if isinstance(error, click.BadParameter) else error.message


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "chaiwen"
        raise InputError(f"{_cause(error)}用法见 {command} --help。") from None
