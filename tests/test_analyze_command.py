"""`analyze` as an author runs it, with real workers talking to the stand-in."""

import errno
import gc
import itertools
import json
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import psutil
import pytest

from chaiwen.engine import patience, work
from chaiwen.engine.prices import LIST_PRICES
from chaiwen.library.intake import read_book, take_in
from making import LAUNCHER, analyse, assert_full_library, readable_files, run, shelve, write_book
from standin.answers import answer, job_id
from standin.billing import usage_of
from standin.chaos import disturbed_run
from standin.server import Hang, HttpError, Say


@pytest.fixture
def analyze(standin, client_env, tmp_path):
    standin.respond = lambda call: answer(call.packet)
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
    standin.respond = lambda call: HttpError(500) if job_id(call.user) == "summary-4" else answer(call.packet)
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
    standin.respond = lambda call: Hang() if job_id(call.user) == "report" else answer(call.packet)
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

    standin.respond = lambda call: answer(call.packet)
    assert analyze("--full").returncode == 0
    assert_full_library(tmp_path / "库", chapters=5)
    assert asked(standin).count("summary-1") == 1


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_ending_the_run_leaves_no_worker_behind(name, analyze, standin, client_env, tmp_path):
    standin.respond = lambda call: Hang()
    command = [*LAUNCHER, "analyze", "渡 口.txt", "--out", "库", "--jobs", "2"]
    with subprocess.Popen(command, env=client_env, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8") as running:
        standin.wait_until(lambda: standin.active == 2)
        workers = psutil.Process(running.pid).children()
        running.send_signal(getattr(signal, name))
        assert running.communicate(timeout=60)[1].startswith("已停止")
    assert [worker.is_running() for worker in workers] == [False, False]
    assert not list(Path(client_env["TMPDIR"]).glob("chaiwen-*"))


@pytest.fixture
def here(chaiwen, standin, in_client_env, tmp_path):
    """`analyze` in this process."""
    standin.respond = lambda call: answer(call.packet)
    book = write_book(tmp_path)
    return lambda *args: chaiwen("analyze", book, "--out", "库", *args)


def test_settings_reach_the_endpoint_and_status_prices_all_that_was_paid_for(here, chaiwen, standin, tmp_path):
    cut_short = [Say("半句", "max_tokens")]
    standin.respond = lambda call: cut_short.pop() if cut_short and "outline" in call.user else answer(call.packet)
    settings = "stages:\n  0: {model: kimi-k2}\n  1: {effort: high}\n"
    (tmp_path / "chaiwen.yaml").write_text(settings, encoding="utf-8")
    code, out = here()
    assert (code, "不知道 kimi-k2 的价格" in out) == (0, True)
    seen = {(call.model, call.body["output_config"]["effort"]) for call in standin.calls}
    assert seen == {("kimi-k2", "low"), ("claude-sonnet-5-6", "high")}

    (tmp_path / "chaiwen.yaml").write_text(f"{settings}prices:\n  kimi-k2: {{input: 1, output: 1}}", encoding="utf-8")
    stages = json.loads(chaiwen("status", "库", "--json")[1])["usage"]["stages"]
    kimi, sonnet = ([used for call, used in standin.bills if name in call.model] for name in ("kimi", "sonnet"))
    assert stages["0"]["calls"] == 2
    assert stages["0"]["usd"] == pytest.approx(sum(sum(used.values()) for used in kimi) / 1e6)
    assert stages["1"]["usd"] == pytest.approx(sum(LIST_PRICES["sonnet"].of(usage_of(used)) for used in sonnet))


def test_the_budget_pauses_the_run(here, standin):
    code, out = here("--budget", "0.05")
    assert (code, "已到预算" in out, "没做成" in out) == (1, True, False)
    assert 0 < sum(LIST_PRICES[call.model].of(usage_of(used)) for call, used in standin.bills) <= 0.05
    assert here("--budget", "1")[0] == 0
    assert len(asked(standin)) == len(set(asked(standin)))


def test_an_outage_pauses_the_run_says_so_and_fails_nothing(here, standin, client_env, tmp_path, monkeypatch):
    def respond(call):
        if job_id(call.user) == "preview" and not seen:
            standin.down = True
            watcher.start()
            return HttpError(503)
        return answer(call.packet)

    def watch():
        deadline = time.monotonic() + 60
        while "等待中" not in (tmp_path / "库" / "_progress.md").read_text("utf-8") and time.monotonic() < deadline:
            time.sleep(0.05)
        seen.append((tmp_path / "库" / "_progress.md").read_text("utf-8"))
        seen.append(run("status", "库", env=client_env, cwd=tmp_path).stdout)
        standin.down = False

    monkeypatch.setattr(patience, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(work, "_PROGRESS_EVERY", 0.05)
    seen, watcher, standin.respond = [], threading.Thread(target=watch), respond
    code, out = here()
    assert code == 0, out
    assert ["故障，先暂停" in text for text in (*seen, out)] == [True] * 3
    assert "等待中" not in readable_files(tmp_path / "库")["_progress.md"]


@pytest.mark.parametrize("writes", [3, 30])
def test_a_full_disk_stops_the_spending_and_damages_nothing(writes, here, standin, tmp_path, monkeypatch, caplog):
    def fsync(descriptor):
        if next(count) >= writes:
            os.ftruncate(descriptor, 5)
            paid.append(len(standin.calls))
            raise OSError(errno.ENOSPC, "No space left on device")

    count, paid = itertools.count(), []
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        code, out = here("--full", "--jobs", "2")
    gc.collect()
    assert (code, "磁盘还有空间" in out, caplog.text) == (1, True, "")
    assert len(standin.calls) <= paid[0] + 2
    assert not psutil.Process().children()
    analyse(book := take_in(read_book(tmp_path / "渡 口.txt"), tmp_path / "库"))
    analyse(undisturbed := shelve(tmp_path / "渡 口.txt"))
    assert readable_files(book.root) | {"_progress.md": ""} == readable_files(undisturbed.root) | {"_progress.md": ""}


def test_faults_and_kills_change_nothing_and_lose_nothing(tmp_path):
    found = disturbed_run(tmp_path, chapters=3, kills=3, seed=1, rate=0.2)
    assert (found["exit_status"], found["kills"] > 1, len(found["faults"]) > 1) == (0, True, True)
    assert found["files_that_differ"] + found["accepted_answers_lost"] + found["accepted_answers_bought_twice"] == []
