"""/story-setup in the real Claude Code, with the plugin installed from its marketplace file."""

import json
import re

import pytest

from standin.client import run_client
from standin.server import ToolCall
from test_setup import EXTRACTOR, Desk, append, snapshot


@pytest.fixture
def desk(tmp_path, client_env):
    desk = Desk(tmp_path / "软件 (x86)", client_env)
    for step in (["marketplace", "add", desk.plugin], ["install", "chaiwen@chaiwen"]):
        done = run_client("plugin", *step, env=client_env, cwd=desk.folder)
        assert done.returncode == 0, done.stdout + done.stderr
    return desk


@pytest.fixture
def converse(desk, standin):
    """One turn in which the model runs `choose(prompt)`. Gives that command's output and whether it was denied."""

    def turn(request, choose, *options):
        standin.respond = lambda call: (
            call.results[-1] if call.results else ToolCall("Bash", {"command": choose(call.user)})
        )
        options = ("--permission-mode", "manual", "--output-format", "json", *options)
        result = json.loads(run_client("-p", request, *options, env=desk.env, cwd=desk.folder).stdout)
        return result["result"], bool(result["permission_denials"])

    return turn


def the_skills(ending):
    return lambda prompt: re.search(rf"^python3 .* {ending}$", prompt, re.MULTILINE)[0]


def test_the_slash_command_sets_up_once_and_its_agents_load(desk, converse, standin):
    told, denied = converse("/story-setup", the_skills("setup"))
    assert (denied, "已部署子代理" in told, "可以开始拆文了" in told) == (False, True, True)
    before = snapshot(desk.folder)
    assert "没有需要改动的地方" in converse("/story-setup", the_skills("setup"))[0]
    assert "可以开始拆文了" in converse("/story-setup 检查", the_skills("doctor"))[0]
    assert snapshot(desk.folder) == before

    standin.respond = lambda call: "ok"
    assert (desk.agents / EXTRACTOR).is_file()
    for copy in desk.agents.iterdir():
        append(copy, f"只在副本里：{copy.stem}\n")
        run_client("-p", "你好", "--agent", copy.stem, env=desk.env, cwd=desk.folder)
        assert f"只在副本里：{copy.stem}" in standin.calls[-1].system


@pytest.mark.parametrize("skill", ["long-analyze", "ask", "compare", "commit"])
def test_no_other_skill_can_add_the_rule_unasked(skill, desk, converse):
    def adding(option):
        return lambda prompt: re.search(r'^python3 ".*run\.py"', prompt, re.MULTILINE)[0] + f"{option} setup --allow"

    assert converse(f"/story-{skill}", adding(""))[1]
    told, denied = converse(f"/story-{skill}", adding(" --project-root ."))
    assert "不能和 --project-root 一起用" in told if skill == "commit" else denied
    assert not desk.settings.exists()


def test_the_rule_needs_consent_and_then_allows_the_launcher_alone(desk, converse, standin):
    def denied(command):
        return converse("继续", lambda _: command)[1]

    assert converse("/story-setup", the_skills("setup --allow"))[1]
    assert not desk.settings.exists()
    launcher = the_skills("doctor")(standin.calls[-1].user).removesuffix(" doctor")
    assert denied(f"{launcher} doctor")

    converse("/story-setup", the_skills("setup --allow"), "--allowedTools", "Bash")  # The author says yes.
    assert "权限规则已添加" in converse("继续", lambda _: f"{launcher} doctor")[0]
    assert not denied(f"{launcher} status '拆文库/渡 口'")
    other = 'python3 -c "print(1)"'
    for command in (other, f"{launcher} doctor && {other}", launcher.replace("run.py", "test.py") + " --help"):
        assert denied(command)

    assert "已移除权限规则" in converse("/story-setup 撤销", the_skills("setup --undo"))[0]
    assert denied(f"{launcher} doctor")


def test_the_client_honours_the_rule_in_settings_with_a_bom(desk, converse):
    desk.write_settings('\ufeff{"env": {}}'.encode())
    desk("setup", "--allow")
    assert not converse("继续", lambda _: f'python3 "{desk.plugin.as_posix()}/scripts/run.py" doctor')[1]
