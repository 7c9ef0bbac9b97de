"""The real Claude Code, with the plugin installed from its marketplace file."""

import json
import shutil

import pytest

from chaiwen.stages.job import STAGES
from making import analyse, assert_full_library, chapter_text, readable_files, shelve, write_book
from standin.answers import answer, job_id
from standin.client import ROOT, run_client, write_settings
from standin.conversation import Conversation, heard
from standin.server import NONSENSE, Hang

PREVIEW, FULL = "analyze '原文路径'", "analyze '原文路径' --full"
FIRST_PARAGRAPH = chapter_text(1).splitlines()[1]


class Study:
    """An author's folder, with a book in it and the plugin installed."""

    def __init__(self, top, standin, env):
        self.standin, self.env, self.market, self.folder = standin, env, top / "市场 目录", top / "我的 书房"
        for name in (".claude-plugin", "agents", "hooks", "skills", "scripts"):
            shutil.copytree(ROOT / name, self.market / name)
        self.folder.mkdir()
        for step in (["marketplace", "add", self.market], ["install", "chaiwen@chaiwen"]):
            done = run_client("plugin", *step, env=env, cwd=self.folder)
            assert done.returncode == 0, done.stdout + done.stderr
        self.book, self.root = write_book(self.folder, chapters=4), self.folder / "拆文库" / "渡 口"

    def talk(self, script, *, allow=(), hooks=True, request="/story-long-analyze", **options):
        """Fails if anything needed a permission beyond the skill's own and `allow`."""
        write_settings(self.folder, {"disableAllHooks": not hooks})
        self.standin.respond = conversation = Conversation(script, **options)
        flags = ["--permission-mode", "manual", "--output-format", "stream-json", "--verbose"]
        flags += ["--settings", json.dumps({"permissions": {"allow": list(allow)}})]
        done = run_client("-p", request, *flags, env=self.env, cwd=self.folder)
        results = [event for event in map(json.loads, done.stdout.splitlines()) if event["type"] == "result"]
        assert results, done.stderr
        assert [denial for result in results for denial in result["permission_denials"]] == []
        return conversation

    @property
    def launcher_rule(self):
        return f'Bash(python3 "{self.market.as_posix()}/scripts/run.py" *)'


@pytest.fixture
def study(tmp_path, standin, client_env):
    return Study(tmp_path, standin, client_env)


@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_client_validates_the_plugin(manifest, client_env):
    done = run_client("plugin", "validate", ROOT / ".claude-plugin" / manifest, env=client_env, cwd=ROOT)
    assert done.returncode == 0, done.stdout
    assert "Validation passed" in done.stdout


def test_asking_for_the_whole_analysis_ends_with_a_full_library(study):
    request = f"{study.book} 完整拆解"
    talk = study.talk(lambda c: c.run(FULL, study.book), request=f"/story-long-analyze {request}")
    assert f"用户的请求：{request}" in talk.main[0].user
    assert "全部完成" in talk.output
    assert_full_library(study.root, chapters=4)


def test_the_pool_stops_after_the_preview_and_the_next_conversation_resumes(study):
    def script(command):
        def steps(c):
            yield from c.run("scan .*", study.book)
            yield from c.run(command, study.book)

        return steps

    first = study.talk(script(PREVIEW), request=f"/story-long-analyze {study.book}")
    assert f"用户的请求：{study.book}" in first.main[0].user
    assert "最终状态：paused_after_stage1" in readable_files(study.root)["_progress.md"]
    assert "接着拆，输入" not in first.main[0].raw

    second = study.talk(script(FULL))
    assert "《渡 口》已拆完黄金三章" in second.main[0].raw
    assert all(words in second.main[1].results[-1] for words in ("美元", "黄金三章已拆完"))
    assert_full_library(study.root, chapters=4)
    asked = [job_id(call.user) for call in first.workers + second.workers]
    assert len(asked) == len(set(asked))
    assert not any(FIRST_PARAGRAPH in call.raw for call in first.main + second.main)


def test_a_run_in_the_background_is_stopped_and_leaves_no_worker(study, standin):
    def script(c):
        yield from c.run(FULL, study.book, run_in_background=True)
        standin.wait_until(lambda: any(job_id(call.user) == "report" for call in c.workers))
        assert "已停下" in (yield from c.run("stop .*", study.root))
        standin.wait_until(lambda: standin.active == 1)

    stopped = study.talk(script, write=lambda packet, _: Hang() if job_id(packet) == "report" else answer(packet))
    assert len(stopped.main) >= 3
    assert "⚠️" not in readable_files(study.root)["_progress.md"]

    resumed = study.talk(lambda c: c.run(FULL, study.root), hooks=False)
    assert "接着拆，输入" not in resumed.main[0].raw
    assert {job_id(call.user) for call in resumed.workers} - {"style", "relations"} == {"report"}
    assert_full_library(study.root, chapters=4)


def test_subagents_make_a_full_library_and_bad_answers_are_repaired(study):
    def write(packet, call):
        job, repairing = job_id(packet), "请改正下面的问题" in heard(call)
        if job == "summary-2" and not repairing:
            return answer(packet).replace("|转悬", "|转玄", 1)
        return NONSENSE if job == "summary-3" and "haiku" in call.model else answer(packet)

    def script(c):
        yield from c.run("scan .*", study.book)
        yield from c.by_agents(study.root)

    secret = study.folder / "secret.txt"
    secret.write_text("the-authors-private-words", encoding="utf-8")
    study.book.write_text(f"{study.book.read_text('utf-8')}他写道 @secret.txt 。\n", encoding="utf-8")
    talk = study.talk(script, write=write, allow=[study.launcher_rule])

    assert "全部完成" in talk.output
    assert_full_library(study.root, chapters=4)
    progress = readable_files(study.root)["_progress.md"]
    assert "| 第2章 | retry_same_model |" in progress
    assert "| 第3章 | retry_sonnet |" in progress
    assert any("主题「玄」不在可选值里" in heard(call) for call in talk.agents)
    assert not talk.workers
    assert not any(call.results for call in talk.agents)
    assert {tool for call in talk.agents for tool in call.tools} <= {"Read", "Glob", "Grep"}
    assert "回执：summary-1 已收下" in talk.main[-1].raw
    assert not any(words in talk.main[-1].raw for words in (FIRST_PARAGRAPH, "点|1-", "替身模型"))
    assert any("@secret.txt" in call.user for call in talk.agents)
    assert not any("the-authors-private-words" in call.raw for call in talk.agents)


def test_subagents_finish_with_hooks_off(study):
    analyse(book := shelve(study.book), stages=set(STAGES) - {"5", "6"})
    (book.root / "章节" / "第2章_摘要.md").unlink()
    allow = [study.launcher_rule, "Edit(//**/.chaiwen/jobs/*.answer.txt)"]
    talk = study.talk(lambda c: c.by_agents(book.root), hooks=False, allow=allow)
    assert_full_library(book.root, chapters=4)
    assert "回执：" not in talk.main[-1].raw
    assert not list(book.root.rglob("*.task.md"))


def test_the_conversation_can_answer_for_itself(study):
    def script(c):
        yield from c.run("scan .*", study.book)
        yield from c.serially(study.root, drop=["--full"])

    talk = study.talk(script)
    assert not talk.agents + talk.workers
    assert "黄金三章已拆完" in talk.output
    assert (study.root / "快速预览.md").is_file()


def test_a_summary_is_checked_whenever_it_is_written_or_edited(study):
    analyse(book := shelve(study.book))
    path = book.root / "章节" / "第2章_摘要.md"
    good, told = path.read_text("utf-8"), []
    path.unlink()

    def script(c):
        for tool, given in (
            ("Write", {"file_path": str(path), "content": good.replace("涉及", "涉及路不平,", 1)}),
            ("Edit", {"file_path": str(path), "old_string": "涉及路不平,", "new_string": "涉及郑无名,"}),
            ("Edit", {"file_path": str(path), "old_string": "涉及郑无名,", "new_string": "涉及"}),
            ("Write", {"file_path": str(study.folder / "随手记_摘要.md"), "content": "随便写写"}),
        ):
            yield from c.use(tool, **given)
            told.append(heard(c.main[-1]).count("没有通过检查"))

    talk = study.talk(script, request="改一下摘要", allow=["Edit", "Write"])
    assert all(f"人名「{name}」没有在本章原文里出现" in heard(talk.main[-1]) for name in ("路不平", "郑无名"))
    assert 0 < told[0] < told[1] == told[2] == told[3]
