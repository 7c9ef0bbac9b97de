"""/story-commit and data-agent in the real Claude Code. The stand-in uses only the commands that their files give."""

import json
import re

import pytest
from keeping import PROSE

from making import run
from standin.client import run_client
from standin.conversation import heard
from standin.server import ToolCall
from test_plugin import Study

DRAFT = "新|kuang|角色|邝青石\n场景|1|渡口|kuang|过河\n升|3|kuang|realm||筑基\n摘要|过了河"


@pytest.fixture
def study(tmp_path, standin, client_env):
    study = Study(tmp_path, standin, client_env)
    (study.folder / "正文").mkdir()
    (study.folder / "secret.txt").write_text("the-authors-private-words", encoding="utf-8")
    for chapter in (1, 2):
        (study.folder / f"正文/第{chapter}章.md").write_text(f"{PROSE} @secret.txt", encoding="utf-8")
    return study


def command(instructions, ending, **values):
    found = re.search(rf'python3 "[^"]*" --project-root \S+ {ending}.*', instructions)[0].replace("项目目录", ".")
    for word, value in values.items():
        found = found.replace(word, str(value))
    return ToolCall("Bash", {"command": found})


def converse(study, respond, *allow):
    study.standin.respond = respond
    flags = ["--permission-mode", "manual", "--output-format", "stream-json", "--verbose"]
    flags += ["--settings", json.dumps({"permissions": {"allow": allow}})]
    done = run_client("-p", "/story-commit", *flags, env=study.env, cwd=study.folder)
    results = [event for event in map(json.loads, done.stdout.splitlines()) if event["type"] == "result"]
    assert [denial for result in results for denial in result["permission_denials"]] == []
    return json.loads(results[-1]["result"].splitlines()[-1])["data"]


def test_the_skill_catches_up_through_workers_on_its_own_grant(study):
    def respond(call):
        if not call.tools:
            return DRAFT if "# 第1章" in call.user else "升|3|kuang|realm|练气|金丹\n摘要|又过了河"
        steps = [command(call.user, "preflight", preflight="init"), command(call.user, "catch-up", 起始章=1, 结束章=2)]
        return steps[len(call.results)] if len(call.results) < len(steps) else call.results[-1]

    data = converse(study, respond)
    assert (data["committed"], [finding["kind"] for finding in data["findings"]]) == (["1-2"], ["old_value"])
    assert not any("the-authors-private-words" in call.raw for call in study.standin.calls)


@pytest.mark.parametrize("agent", ["chaiwen:data-agent", "data-agent"])
def test_the_agent_makes_the_artifacts_and_hears_of_a_faulty_one_at_once(study, agent):
    run("init", env=study.env, cwd=study.folder)
    if agent == "data-agent":
        run("setup", env=study.env, cwd=study.folder, command=["python3", study.market / "scripts/run.py"])

    def as_agent(call):
        match len(call.results):
            case 0:
                faulty = str(study.folder / ".webnovel/tmp/disambiguation_result.json")
                return ToolCall("Write", {"file_path": faulty, "content": '{"pending": [{}]}'})
            case 1:
                return command(call.system, "packet", 章号=1)
            case 2:
                return ToolCall("Write", {"file_path": call.results[-1].splitlines()[-1], "content": DRAFT})
            case 3:
                return command(call.system, "artifacts", 章号=1)
        return "agent-finished"

    def respond(call):
        if "Agent" not in call.tools:
            return as_agent(call)
        if not call.results:
            given = {"description": "记账", "subagent_type": agent, "prompt": '{"chapter": 1, "project_root": "."}'}
            return ToolCall("Agent", given)
        if "agent-finished" not in heard(call):
            return "等待中"
        return call.results[-1] if call.results[1:] else command(call.user, "chapter-commit", 章号=1, 毫秒=9, 次数=0)

    data = converse(study, respond, study.launcher_rule, "Edit(//**/.webnovel/tmp/*)")
    assert (data["status"], data["run"]["status"], data["run"]["duration_ms"]) == ("accepted", "completed", 9)
    agents = [call for call in study.standin.calls if call.tools and "Agent" not in call.tools]
    assert sorted(agents[0].tools) == ["Bash", "Read", "Write"]
    assert "pending[0].mention：缺少这个字段" in heard(agents[1])


def test_catching_up_takes_the_author_s_model_and_stops_at_the_budget(study):
    def catch_up(*options):
        done = run("catch-up", *options, env=study.env, cwd=study.folder)
        return done.returncode, json.loads(done.stdout)

    study.standin.respond = lambda call: DRAFT
    (study.folder / "chaiwen.yaml").write_text("model: my-model\n", encoding="utf-8")
    run("init", env=study.env, cwd=study.folder)
    assert catch_up("--to", 1)[1]["data"]["committed"] == ["1"]
    status, answer = catch_up("--budget", 0.001)
    assert (status, answer["error"]["left"], "预算" in answer["error"]["message"]) == (1, ["2"], True)
    assert [call.model for call in study.standin.calls] == ["my-model"]
