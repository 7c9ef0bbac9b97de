"""`analyze` as an author runs it, with real workers talking to the stand-in."""

import json
import os
import signal
import subprocess

import pytest

from making import LAUNCHER, assert_full_library, readable_files, run, write_book
from standin.answers import answer, job_id
from standin.server import Hang, HttpError


@pytest.fixture
def analyze(standin, client_env, tmp_path):
    standin.respond = lambda call: answer(call.user)
    write_book(tmp_path)
    return lambda *args, env=client_env: run("analyze", "渡 口.txt", "--out", "库", *args, env=env, cwd=tmp_path)


def asked(standin):
    return [job_id(call.user) for call in standin.calls]


def test_it_stops_after_stage_1_and_resumes_without_asking_twice(analyze, standin, tmp_path):
    done = analyze()
    assert done.returncode == 0, done.stderr
    assert "--full" in done.stdout
    assert sorted(asked(standin)) == ["opening-1", "opening-2", "opening-3", "outline", "preview"]
    progress = readable_files(tmp_path / "库")["_progress.md"]
    assert "最终状态：paused_after_stage1" in progress
    assert "下一操作：Stage 2 逐章摘要" in progress

    assert analyze("--full").returncode == 0
    assert_full_library(tmp_path / "库", chapters=5)
    assert len(asked(standin)) == len(set(asked(standin)))
    assert {"haiku" in call.model for call in standin.calls if job_id(call.user).startswith("summary")} == {True}


def test_a_locale_without_chinese_makes_no_difference(analyze, client_env, tmp_path):
    done = analyze(env=client_env | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "库" / "快速预览.md").exists()


def test_nonsense_yields_no_summary_and_a_clear_message(analyze, standin, tmp_path):
    standin.wrong = True
    done = analyze("--full")
    assert done.returncode == 1
    assert "重试后仍然失败" in done.stderr
    assert "章节摘要 0/5" in done.stdout
    assert set(readable_files(tmp_path / "库")) <= {"_progress.md", "概要.md"}


def test_a_chapter_that_keeps_failing_is_skipped_and_the_rest_is_finished(analyze, standin, tmp_path):
    standin.respond = lambda call: HttpError(500) if job_id(call.user) == "summary-4" else answer(call.user)
    done = analyze("--full")
    assert done.returncode == 1
    assert "completed_with_errors" in done.stdout
    assert "| 执行失败 | 第4章 |" in readable_files(tmp_path / "库")["拆文报告.md"]


@pytest.mark.parametrize(("change", "advice"), [({"ANTHROPIC_API_KEY": ""}, "登录"), ({"PATH": ""}, "安装")])
def test_no_login_or_no_client_fails_no_chapter(change, advice, analyze, client_env, tmp_path):
    assert analyze().returncode == 0
    done = analyze("--full", env=client_env | change)
    assert done.returncode == 1
    assert advice in done.stderr
    status = json.loads(run("status", "库", "--json", env=client_env, cwd=tmp_path).stdout)
    assert (status["state"], status["failures"]) == ("paused_after_stage1", [])


def test_a_file_mention_in_the_novel_stays_text(analyze, standin, tmp_path):
    secret, book = tmp_path / "secret.txt", tmp_path / "渡 口.txt"
    secret.write_text("the-authors-private-words", encoding="utf-8")
    book.write_text(f"{book.read_text('utf-8')}/clear 他写道 @{secret} 。\n", encoding="utf-8")
    assert analyze("--full").returncode == 0
    assert any(f"@{secret}" in call.user for call in standin.calls)
    assert not any("the-authors-private-words" in call.raw for call in standin.calls)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_one_writer_at_a_time_and_ctrl_c_keeps_what_is_done(analyze, standin, client_env, tmp_path):
    standin.respond = lambda call: Hang() if job_id(call.user) == "report" else answer(call.user)
    command = [*LAUNCHER, "analyze", "渡 口.txt", "--out", "库", "--full"]
    with subprocess.Popen(command, env=client_env, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8") as first:
        standin.wait_until(lambda: "report" in asked(standin))
        second, status = analyze("--full"), run("status", "库", env=client_env, cwd=tmp_path)
        first.send_signal(signal.SIGINT)
        assert "已停止" in first.communicate(timeout=60)[1]
    assert (second.returncode, status.returncode, first.returncode) == (1, 0, 1)
    assert "另一个拆解" in second.stderr
    assert "章节摘要 5/5" in status.stdout
    standin.wait_until(lambda: not standin.active)

    standin.respond = lambda call: answer(call.user)
    assert analyze("--full").returncode == 0
    assert_full_library(tmp_path / "库", chapters=5)
    assert asked(standin).count("summary-1") == 1
