"""Runs chaiwen with nothing but Python installed. The first start puts the dependencies in the user's cache folder.

Old interpreters must be able to parse this file, so that they can say that they are too old.
Imports that only the first start needs are made there, since hooks run this often.
"""

import os
import sys

# An empty entry in PYTHONPATH would let a downloaded folder supply modules.
sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]  # noqa: PTH109

from pathlib import Path  # noqa: E402

HERE = Path(__file__).resolve().parent
OLDEST = (3, 11)
RELAUNCHED = "CHAIWEN_RELAUNCHED"


class CannotStart(Exception):
    """Says, in Chinese, what happened and what to do next."""


def say(message: str) -> None:
    sys.stderr.buffer.write(f"{message}\n".encode(errors="replace"))
    sys.stderr.flush()


def cache_folder() -> Path:
    chosen = os.environ.get("CHAIWEN_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    usual = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(base or Path.home() / usual).absolute() / "chaiwen"


def dependencies() -> Path:
    """The folder of installed dependencies. If it exists it is complete, since it only appears by a rename."""
    import hashlib
    import tomllib

    project = tomllib.loads((HERE.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extra = project["optional-dependencies"]["batch"] if sys.argv[1:2] == ["batch"] else []
    wanted = project["dependencies"] + extra
    key = hashlib.sha256(ascii((wanted, sys.version, sys.base_prefix)).encode()).hexdigest()[:16]
    target = cache_folder() / f"packages-{key}"
    if not target.is_dir():
        if os.environ.get("CHAIWEN_NO_INSTALL"):  # Hooks set this, since the conversation waits for them.
            raise CannotStart("依赖还没有安装。请先运行 /story-setup。")
        say("首次运行，正在安装 chaiwen 的依赖，请稍候……")
        try:
            install(wanted, target)
        except OSError as error:
            raise CannotStart(
                f"无法把依赖写入「{target.parent}」（{error}）。请检查磁盘空间和权限，或用 CHAIWEN_HOME 另选文件夹。"
            ) from error
    return target


def install(wanted: "list[str]", target: Path) -> None:
    import subprocess
    from importlib.util import find_spec
    from tempfile import TemporaryDirectory

    def call(python: str, arguments: "list[str]", advice: str) -> None:
        env = os.environ | {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", "PIP_NO_INPUT": "1", "PYTHONUTF8": "1"}
        command = [python, "-m", *arguments]
        done = subprocess.run(command, cwd=draft, env=env, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            raise CannotStart((done.stderr or done.stdout).decode(errors="replace")[-1500:] + advice)

    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="draft-", dir=target.parent, ignore_cleanup_errors=True) as draft:
        python = sys.executable
        if not find_spec("pip"):
            call(python, ["venv", "env"], "这个 Python 没有 pip。请先安装（Debian、Ubuntu 上是 python3-pip），再重试。")
            python = str(Path(draft, "env", "Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
        call(
            python,
            ["pip", "install", "--disable-pip-version-check", "--prefer-binary", "--target", "packages", *wanted],
            "依赖没有装好。请检查网络后重试；如果下载很慢或连不上，"
            "可以先设置镜像源：python3 -m pip config set global.index-url 镜像地址",
        )
        try:
            Path(draft, "packages").rename(target)
        except OSError:
            if not target.is_dir():  # Otherwise another start finished first.
                raise


def relaunch(python: str) -> int:
    command = [python, str(HERE / "run.py"), *sys.argv[1:]]
    os.environ[RELAUNCHED] = "1"
    try:
        if sys.platform != "win32":
            os.execvp(python, command)
        import signal
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # The child gets Ctrl-C too, and decides what it means.
        return subprocess.call(command)
    except OSError as error:
        raise CannotStart(
            f"无法运行 CHAIWEN_PYTHON 指定的「{python}」（{error}）。请改正或删除这个环境变量。"
        ) from error


def launch() -> None:
    python = os.environ.get("CHAIWEN_PYTHON")
    if not os.environ.pop(RELAUNCHED, None) and python and python != sys.executable:
        sys.exit(relaunch(python))
    if sys.version_info < OLDEST:
        raise CannotStart(f"chaiwen 需要 Python 3.11 或更新的版本，当前是 {sys.version.split()[0]}。请升级后重试。")
    sys.path[:0] = [str(HERE)] if python else [str(HERE), str(dependencies())]
    try:
        from chaiwen.cli import main

        main()
    except ModuleNotFoundError as error:
        advice = (
            "请给 CHAIWEN_PYTHON 指定的 Python 装上依赖，或删除这个环境变量" if python else f"请删除「{sys.path[1]}」"
        )
        raise CannotStart(f"缺少依赖 {error.name}。{advice}，再重试。") from error


if __name__ == "__main__":
    try:
        launch()
    except CannotStart as problem:
        say(str(problem))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
