"""The hooks, given events directly: the cases that a conversation with the real client does not reach."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from making import analyse, run, shelve, write_book
from standin.answers import answer
from standin.client import ROOT
from standin.server import NONSENSE

HOOKS = json.loads((ROOT / "hooks" / "hooks.json").read_text("utf-8"))["hooks"]
(COMMAND,) = {hook["command"] for groups in HOOKS.values() for group in groups for hook in group["hooks"]}
EXTRACTOR = "chaiwen:chapter-extractor"


@pytest.fixture
def fire(client_env, tmp_path):
    def fire(name, env=client_env, **event):
        event = json.dumps({"hook_event_name": name, "cwd": str(tmp_path), **event}, ensure_ascii=False)
        done = run(command=[sys.executable, "-ISXutf8", ROOT / "scripts/hook.py"], env=env, cwd=tmp_path, stdin=event)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    return fire


@pytest.fixture
def root(tmp_path):
    return shelve(write_book(tmp_path, chapters=4)).root


@pytest.fixture
def take(chaiwen, root):
    return lambda: {
        job["id"]: job for job in json.loads(chaiwen("next", root, "--agents", "--full", "--json")[1])["jobs"]
    }


def good(job):
    return answer(Path(job["packet"]).read_text("utf-8"))


def transcript(folder, name, prompt):
    path = folder / "talk" / "subagents" / f"agent-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"type": "user", "message": {"content": prompt}}) + "\n", encoding="utf-8")
    return str(path)


@pytest.fixture
def ends(fire, tmp_path):
    def ends(job, text, agent=EXTRACTOR, **event):
        path = transcript(tmp_path, job["id"], job["ticket"])
        done = fire("SubagentStop", agent_type=agent, agent_transcript_path=path, last_assistant_message=text, **event)
        return done.get("reason") or done

    return ends


@pytest.fixture
def starts(fire):
    def starts(prompt, agent=EXTRACTOR):
        given = {"subagent_type": agent, "prompt": prompt}
        return fire("PreToolUse", tool_name="Agent", tool_input=given).get("hookSpecificOutput", {})

    return starts


@pytest.mark.parametrize(
    ("name", "event", "ours"),
    [
        ("SessionStart", {}, False),
        ("PreToolUse", {"tool_input": {"subagent_type": "other:chapter-extractor"}}, False),
        ("SubagentStop", {"agent_type": "Explore"}, False),
        ("PostToolUse", {"tool_input": {"file_path": "第1章_摘要.md.py"}}, False),
        ("PostToolUse", {"tool_input": {"file_path": "tmp/extraction_result.json"}}, False),
        ("PostToolUse", {"tool_input": {"file_path": "C:\\书\\.webnovel\\tmp\\extraction_result.json"}}, True),
        ("SubagentStop", {"agent_type": "chapter-extractor"}, True),
        ("PostToolUse", {"tool_input": {"file_path": "C:\\书\\第1章_摘要.md"}}, True),
    ],
)
def test_with_nothing_installed_our_events_say_so_and_others_are_silent(name, event, ours, fire, client_env, tmp_path):
    response = fire(name, env=client_env | {"CHAIWEN_PYTHON": "", "CHAIWEN_HOME": str(tmp_path / "缓存")}, **event)
    assert "/story-setup" in response["systemMessage"] if ours else response == {}
    assert not (tmp_path / "缓存").exists()


def test_start_up_names_the_latest_unfinished_book_in_one_line(fire, tmp_path):
    for age, (name, state) in enumerate({"甲": "completed", "乙": "pending", "丙": "paused_after_stage1"}.items()):
        (path := tmp_path / "拆文库" / name / "_progress.md").parent.mkdir(parents=True)
        path.write_text(f"- 最终状态：{state}\n", encoding="utf-8")
        os.utime(path, (1e9 - age, 1e9 - age))
    (line,) = fire("SessionStart")["systemMessage"].splitlines()
    assert line.startswith("《乙》还没拆完（另有 1 本")


@pytest.mark.skipif(os.name == "nt", reason="the stand-ins for Python are shell scripts")
@pytest.mark.parametrize("shell", [name for name in ("sh", "bash", "pwsh") if shutil.which(name)])
def test_the_command_skips_a_store_stub_and_runs_the_hook_once(shell, tmp_path):
    def fire():
        env = {"PATH": str(tmp_path), "HOME": str(tmp_path), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        command = [shutil.which(shell), "-c", COMMAND.replace("${CLAUDE_PLUGIN_ROOT}", str(ROOT))]
        return run(command=command, env=env, cwd=tmp_path, stdin="not an event")

    for stub in ("python3", "py"):
        (tmp_path / stub).write_text("#!/bin/sh\nexit 49\n", encoding="utf-8")
        (tmp_path / stub).chmod(0o755)
    assert fire().returncode not in (0, 2)
    (tmp_path / "python").symlink_to(Path(sys.executable).resolve())
    done = fire()
    assert done.returncode == 0
    assert "钩子没有运行" in json.loads(done.stdout)["systemMessage"]


def test_a_deployed_agent_gets_the_packet_and_the_tasks_model(take, starts):
    job = take()["opening-1"]
    given = starts(f"请做这件事。{job['ticket']}。", "story-analyst")["updatedInput"]
    method = (ROOT / "skills/story-long-analyze/references/opening.md").read_text("utf-8")
    assert method in given["prompt"]
    assert Path(job["packet"]).read_text("utf-8") in given["prompt"]
    assert given["model"] == "sonnet"


def test_a_path_outside_a_librarys_tasks_is_not_opened(take, starts, chaiwen, root, tmp_path):
    ask, _, path = take()["summary-1"]["ticket"].partition("：")
    shutil.copytree(Path(path).parent, copy := tmp_path / "别处" / ".chaiwen" / "jobs")
    for other in (copy / Path(path).name, shutil.copy(path, root), "\0.task.md"):
        assert starts(f"{ask}：{other}") == {}
    (tmp_path / "我的.answer.txt").write_text("私事", encoding="utf-8")
    code, out = chaiwen("submit", root, "../../../我的")
    assert (code, "没有「../../../我的」这项任务" in out) == (2, True)


def test_an_answer_to_an_outdated_task_is_not_taken(take, ends, starts, root, tmp_path):
    old = take()["summary-1"]
    text, book = good(old), tmp_path / "渡 口.txt"
    book.write_text(book.read_text("utf-8").replace("。”", "！”", 1), encoding="utf-8")
    shelve(book)
    new = take()["summary-1"]
    assert starts(old["ticket"])["permissionDecision"] == "deny"
    assert "任务已失效" in ends(old, text)
    assert not list(root.glob("章节/*"))
    assert "已收下" in ends(new, good(new))


def test_an_agent_repairs_once_and_then_sonnet_tries_once(take, ends):
    job = take()["summary-1"]
    assert "请改正" in ends(job, NONSENSE)
    assert "回执：summary-1 没有通过检查" in ends(job, NONSENSE)
    job = take()["summary-1"]
    assert job["model"] == "sonnet"
    assert ends(job, "回执：summary-1 没有通过检查") == {}
    assert "回执：summary-1 没有通过检查" in ends(job, NONSENSE)
    assert "summary-1" not in take()


def test_an_answer_given_through_the_hand_back_tool_becomes_a_receipt(take, fire, ends, root, tmp_path):
    job = take()["summary-1"]
    text = good(job)
    transcript(tmp_path, "a1", job["ticket"])

    def hands_back(message):
        event = {"agent_type": EXTRACTOR, "agent_id": "a1", "transcript_path": str(tmp_path / "talk.jsonl")}
        return fire("PreToolUse", tool_name="SubagentHandback", tool_input={"message": message}, **event)

    assert hands_back(NONSENSE)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert hands_back(text)["hookSpecificOutput"]["updatedInput"] == {"message": "回执：summary-1 已收下"}
    assert ends(job, "做完了") == {}
    assert (root / "章节" / "第1章_摘要.md").is_file()


def test_an_extractor_used_directly_is_sent_back_once(ends, tmp_path):
    analyse(book := shelve(write_book(tmp_path, chapters=3)), stages=("2",))
    summary, job = (book.root / "章节" / "第1章_摘要.md").read_text("utf-8"), {"id": "x", "ticket": "拆这一章"}
    bad = summary.replace("基调：紧张", "基调：玄妙", 1)
    assert "基调「玄妙」" in ends(job, bad, "chapter-extractor")
    assert "请改正" in ends(job, '{"summary": "只有概要"}')
    assert [ends(job, bad, stop_hook_active=True), ends(job, summary), ends(job, '{"error": "没有原文"}')] == [{}] * 3


def test_a_written_artifact_is_held_to_the_ledger_unless_another_tool_keeps_the_project(fire, chaiwen, tmp_path):
    def written(**content):
        path.write_text(json.dumps(empty | content), encoding="utf-8")
        return fire("PostToolUse", tool_name="Write", tool_input={"file_path": str(path)}).get("reason", "")

    empty = {key: [] for key in ("accepted_events", "state_deltas", "entity_deltas", "entities_appeared", "scenes")}
    (path := tmp_path / ".webnovel/tmp/extraction_result.json").parent.mkdir(parents=True)
    assert "summary_text" in written()
    (tmp_path / ".webnovel/state.json").write_bytes(b"{}")
    assert written() == ""
    chaiwen("init")
    assert "没有 nobody 这个实体" in written(summary_text="摘要", entities_appeared=[{"id": "nobody"}])
    assert written(summary_text="摘要") == ""


def test_stopping_an_idle_library_says_so(root, chaiwen):
    code, out = chaiwen("stop", root)
    assert (code, "没有正在进行" in out) == (0, True)
