"""The real Claude Code, from the slash command to a full library."""

import json
import re
import shutil

import pytest

from making import assert_full_library, write_book
from standin.answers import answer
from standin.client import ROOT, run_client
from standin.server import ToolCall


def following_the_skill(book):
    """A main model that runs the skill's own full-analysis command, and workers that answer their packets."""

    def respond(call):
        if not call.tools:
            return answer(call.user)
        if call.results:
            return call.results[-1]
        command = re.search(r"^python3 .* analyze '原文路径' --full$", call.user, re.MULTILINE)[0]
        return ToolCall("Bash", {"command": command.replace("原文路径", str(book)), "timeout": 7_200_000})

    return respond


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_client_validates_the_plugin(manifest, client_env):
    done = run_client("plugin", "validate", ROOT / ".claude-plugin" / manifest, env=client_env, cwd=ROOT)
    assert done.returncode == 0, done.stdout
    assert "Validation passed" in done.stdout


def test_the_slash_command_of_the_installed_plugin_makes_a_full_library(standin, client_env, tmp_path):
    market, project = tmp_path / "市场 目录", tmp_path / "我的 书房"
    for folder in (".claude-plugin", "agents", "skills", "scripts"):
        shutil.copytree(ROOT / folder, market / folder)
    project.mkdir()
    for step in (["marketplace", "add", market], ["install", "chaiwen@chaiwen"]):
        done = run_client("plugin", *step, env=client_env, cwd=project)
        assert done.returncode == 0, done.stdout + done.stderr
    book = write_book(project)
    standin.respond = following_the_skill(book)

    request = f"/story-long-analyze {book} 完整拆解"
    done = run_client(
        "-p", request, "--permission-mode", "manual", "--output-format", "json", env=client_env, cwd=project
    )

    result = json.loads(done.stdout)
    assert result["permission_denials"] == []
    assert "全部完成" in result["result"]
    assert_full_library(project / "拆文库" / "渡 口", chapters=5)
    main = [call for call in standin.calls if call.tools]
    assert f"{book} 完整拆解" in main[0].user
    assert "chaiwen:chapter-extractor" in main[0].raw
    assert "chaiwen:story-analyst" in main[0].raw
    assert not any(book.read_text("utf-8").splitlines()[1] in call.raw for call in main)
