"""The launcher, in a toy project whose one dependency comes from a mirror on disk."""

import json
import os
import shutil
import signal
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from standin.client import ROOT

TOY_CLI = """
import json, sys, toy

def main():
    try:
        seen = {"args": sys.argv[1:], "toy": toy.__file__, "path": sys.path, "prefix": sys.prefix}
        print(json.dumps(seen), flush=True)
        if sys.argv[1:] == ["wait"]:
            sys.stdin.read()
    except KeyboardInterrupt:
        sys.exit(42)
    sys.exit(3)
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


class Project:
    def __init__(self, root):
        self.root, self.cache, self.books, self.mirror = root, root / "缓 存", root / "书 架", root / "mirror"
        self.scripts = root / "插 件" / "scripts"
        for folder in (self.scripts / "chaiwen", self.books, self.mirror / "toy"):
            folder.mkdir(parents=True)
        shutil.copy(ROOT / "scripts" / "run.py", self.scripts)
        write(self.scripts / "chaiwen" / "__init__.py", "")
        write(self.scripts / "chaiwen" / "cli.py", TOY_CLI)
        self.require("toy")
        self._publish_toy()
        write(root / "pip.ini", f"[global]\nindex-url = {self.mirror.as_uri()}\n")
        self.env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ} | {
            **dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_DIRS", "TEMP"), str(root)),
            "PIP_CONFIG_FILE": str(root / "pip.ini"),
            "CHAIWEN_HOME": str(self.cache),
        }

    def _publish_toy(self):
        name = "toy-1-py3-none-any.whl"
        with zipfile.ZipFile(self.mirror / "toy" / name, "w") as wheel:
            wheel.writestr("toy.py", "")
            wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
            wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr("toy-1.dist-info/RECORD", "")
        write(self.mirror / "toy" / "index.html", f'<!DOCTYPE html><a href="{name}">{name}</a>')

    def require(self, dependency):
        write(self.scripts.parent / "pyproject.toml", f'[project]\ndependencies = ["{dependency}"]\n')

    def start(self, *args, python=sys.executable, **env):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [python, self.scripts / "run.py", *args]
        return subprocess.Popen(command, cwd=self.books, env=self.env | env, encoding="utf-8", **pipes)

    def run(self, *args, **options):
        return finish(self.start(*args, **options))

    def shadow(self, name, code):
        """A PYTHONPATH that supplies this module."""
        (self.root / "shadow").mkdir(exist_ok=True)
        write(self.root / "shadow" / f"{name}.py", code)
        return str(self.root / "shadow")

    def python_without_pip(self):
        venv.create(self.root / "bare", symlinks=sys.platform != "win32")
        return str(self.root / "bare" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))


def write(path, text):
    path.write_text(text, encoding="utf-8")


def finish(process):
    stdout, stderr = process.communicate(timeout=300)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def report(done):
    """What the toy program saw. Fails if it did not run, or if anything else reached standard output."""
    assert done.returncode == 3, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_it_installs_once_for_each_list_of_dependencies(project):
    first = report(project.run("scan", "我的 书.txt"))
    assert first["args"] == ["scan", "我的 书.txt"]
    assert Path(first["toy"]).is_relative_to(project.cache)
    assert list(project.books.iterdir()) == []

    shutil.rmtree(project.mirror)
    again = project.run()
    assert (report(again)["toy"], again.stderr) == (first["toy"], "")

    project.require("toy>=1")
    failed = project.run()
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "镜像" in failed.stderr
    assert list(project.cache.iterdir()) == [Path(first["toy"]).parent]


def test_two_first_starts_share_one_install_whatever_pip_is_told(project):
    with (project.root / "pip.ini").open("a", encoding="utf-8") as config:
        config.write("require-virtualenv = true\n[install]\nuser = true\n")
    starts = [project.start(python=sys._base_executable) for _ in range(2)]
    [toy] = {report(finish(start))["toy"] for start in starts}
    assert list(project.cache.iterdir()) == [Path(toy).parent]


@posix_only
def test_an_install_killed_midway_is_not_taken_for_a_finished_one(project):
    half_install = """
import os, pathlib, sys
target = pathlib.Path(sys.argv[sys.argv.index("--target") + 1])
target.mkdir()
(target / "toy.py").write_text("raise SystemExit('half written')")
os.kill(os.getppid(), 9)
"""
    assert project.run(PYTHONPATH=project.shadow("pip", half_install)).returncode == -signal.SIGKILL
    report(project.run())


def test_a_python_without_pip_will_do(project):
    report(project.run(python=project.python_without_pip()))


def test_the_current_folder_supplies_no_module(project):
    for name in ("pip", "toy", "tomllib", "json"):
        write(project.books / f"{name}.py", "raise SystemExit('planted')")
    assert str(project.books) not in report(project.run(PYTHONPATH=os.pathsep))["path"]


def test_an_unusable_cache_folder_is_explained(project):
    write(project.cache, "a file")
    done = project.run()
    assert done.returncode == 1
    assert "用 CHAIWEN_HOME 另选" in done.stderr


def test_an_old_python_is_told_so(project):
    done = project.run(PYTHONPATH=project.shadow("sitecustomize", "import sys; sys.version_info = (3, 10, 0)"))
    assert done.returncode == 1
    assert "需要 Python 3.11" in done.stderr


def test_a_chosen_python_is_used_and_nothing_is_built(project):
    seen = report(
        project.run("甲 乙", CHAIWEN_PYTHON=project.python_without_pip(), PYTHONPATH=project.shadow("toy", ""))
    )
    assert (seen["args"], Path(seen["prefix"]).name) == (["甲 乙"], "bare")
    assert not project.cache.exists()


@pytest.mark.parametrize(("python", "complaint"), [("no-such-python", "无法运行"), (sys.executable, "缺少依赖 toy")])
def test_a_badly_chosen_python_is_explained(project, python, complaint):
    done = project.run(CHAIWEN_PYTHON=python)
    assert done.returncode == 1
    assert complaint in done.stderr


@posix_only
def test_ctrl_c_reaches_the_program(project):
    # A test run started in the background inherits an ignored SIGINT.
    project.shadow("sitecustomize", "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)")
    process = project.start("wait", CHAIWEN_PYTHON=project.python_without_pip(), PYTHONPATH=project.shadow("toy", ""))
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process).returncode == 42
