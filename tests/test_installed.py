"""The package, installed away from the checkout, analyses a book through the real client."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from making import assert_full_library, run, write_book
from standin.answers import answer
from standin.client import ROOT


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def wheel(copy):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", copy.parent, copy, cwd=copy)
    return next(copy.parent.glob("*.whl"))


def git_url(copy):
    call("git", "init", cwd=copy)
    call("git", "add", ".", cwd=copy)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy", cwd=copy)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_command_makes_a_full_library(package, standin, client_env, tmp_path):
    copy, target = tmp_path / "copy", tmp_path / "安装 目录"
    for folder in ("agents", "skills", "scripts"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    install = sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", target
    call(*install, package(copy), cwd=tmp_path)
    copy.rename(tmp_path / "gone")
    script = shutil.which("chaiwen", path=target / "bin")
    env = client_env | {"PYTHONPATH": os.pathsep.join([str(target), sysconfig.get_path("purelib")])}
    standin.respond = lambda call: answer(call.user)

    done = run("analyze", write_book(tmp_path), "--full", command=[script], env=env, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert_full_library(tmp_path / "拆文库" / "渡 口", chapters=5)
    where = "from chaiwen.stages.prompts import PLUGIN; print(ascii(str(PLUGIN)))"
    assert run("-c", where, command=[sys.executable], env=env, cwd=tmp_path).stdout.strip() == ascii(
        str(target / "chaiwen" / "plugin")
    )
