"""Whether Python, the dependencies and the client are usable. Nothing here calls a model."""

import json
import platform
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from importlib import metadata
from tempfile import TemporaryDirectory

from chaiwen.engine.client import find_client
from chaiwen.engine.worker_output import UPDATE
from chaiwen.project.finding import Finding, fault, fine, note
from chaiwen.project.rule import LAUNCHER, interpreters
from chaiwen.stages.prompts import PLUGIN

TESTED_CLIENT = "2.1.358"


def check_python() -> Iterator[Finding]:
    """The launcher has already refused a Python that is too old."""
    names = [command.split()[0] for command in interpreters()]
    if LAUNCHER.is_file() and not any(map(shutil.which, names)):
        yield fault(f"找不到 {' 或 '.join(names)} 命令，插件要靠它启动。请把 Python 加入 PATH，再重开 Claude Code。")
    else:
        yield fine(f"Python {platform.python_version()}。")


def check_dependencies() -> Iterator[Finding]:
    names = [re.split(r"[^\w.-]", requirement)[0] for requirement in _requirements()]
    if missing := [name for name in names if not any(metadata.distributions(name=name))]:
        yield fault(
            f"缺少依赖 {'、'.join(missing)}。请用 pip 装上；如果设置了环境变量 CHAIWEN_PYTHON，也可以删除它，"
            "让插件自己安装。"
        )
    else:
        yield fine("依赖齐全。")


def check_client() -> Iterator[Finding]:
    client = find_client()
    try:
        yield from _question(client)
    except (OSError, subprocess.TimeoutExpired, ValueError):
        yield fault(f"Claude Code（{client}）没有正常回应。请确认在终端里能运行 claude，必要时重新安装。")


def _question(client: str) -> Iterator[Finding]:
    version = _ask(client, "--version").partition(" ")[0]
    older = _numbers(version) < _numbers(TESTED_CLIENT)
    if older and "--safe-mode" not in _ask(client, "--help"):
        yield fault(f"{UPDATE}当前是 {version}。")
        return  # A client that old may take `auth status` for a prompt, and pay for an answer.
    if older:
        yield note(f"Claude Code {version} 比测试过的 {TESTED_CLIENT} 旧。遇到问题请先运行 claude update。")
    else:
        yield fine(f"Claude Code {version}。")
    if json.loads(_ask(client, "auth", "status")).get("loggedIn"):
        yield fine("已登录或已配置密钥（没有调用模型，所以没有验证余额和有效期）。")
    else:
        yield fault("Claude Code 没有登录。请运行 claude，输入 /login 登录，或配好 API 密钥。")


def _ask(client: str, *arguments: str) -> str:
    """From an empty folder, where the workers run too."""
    with TemporaryDirectory(prefix="chaiwen-", ignore_cleanup_errors=True) as empty:
        done = subprocess.run(
            [client, *arguments], cwd=empty, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=False
        )
    return done.stdout.decode("utf-8", "replace").strip()


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.partition("-")[0].split(".")]


def _requirements() -> list[str]:
    project = PLUGIN / "pyproject.toml"
    if project.is_file():
        return list(tomllib.loads(project.read_text("utf-8"))["project"]["dependencies"])
    return [
        line for package in metadata.distributions(name="chaiwen") for line in package.requires or [] if ";" not in line
    ]
