"""Where Claude Code is."""

import os
import shutil
from pathlib import Path

from chaiwen.errors import Halt


def client_path() -> str | None:
    """Prefer the Claude Code that started us, if one did."""
    for name in (os.environ.get("CLAUDE_CODE_EXECPATH"), "claude"):
        if name and (found := shutil.which(name)):
            return str(Path(found).absolute())
    return None


def find_client() -> str:
    if path := client_path():
        return path
    raise Halt("没有找到 Claude Code。请先安装并登录，确认在终端里能运行 claude，再重新运行。")
