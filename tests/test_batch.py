"""`batch`, with the real SDK talking to a service on loopback."""

import json
import subprocess
import threading
from collections import Counter

import pytest

from chaiwen.engine.batch import driver, rounds, service
from chaiwen.engine.batch.books import books_in
from chaiwen.engine.prices import LIST_PRICES
from chaiwen.engine.stopping import stop_run
from chaiwen.errors import InputError
from making import LAUNCHER, analyse, assert_full_library, chapter_text, readable_files, shelve, write_book
from standin.answers import answer, job_id
from standin.batches import Batch, BatchService, Expire
from standin.billing import usage_of
from standin.server import NONSENSE, HttpError, Say


@pytest.fixture
def standin():
    with BatchService(lambda call: answer(call.user)) as server:
        yield server


@pytest.fixture
def batch(chaiwen, in_client_env, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "FIRST_LOOK", 0.001)
    monkeypatch.setattr(rounds, "GRACE", 0.05)
    book = write_book(tmp_path, chapters=4)
    return lambda *args: chaiwen("batch", book, "--out", "库", *args)


def bought(standin):
    return Counter(job_id(call.user) for call, _ in standin.bills)


def charged(standin):
    return sum(LIST_PRICES[call.model].of(usage_of(usage)) for call, usage in standin.bills) / 2


def assert_finished_and_bought_once(result, standin, tmp_path):
    assert result[0] == 0, result[1]
    assert_full_library(tmp_path / "库", chapters=4)
    assert set(bought(standin).values()) == {1}


def test_it_makes_the_same_library_as_any_runner_at_half_price(batch, chaiwen, standin, tmp_path):
    assert_finished_and_bought_once(batch(), standin, tmp_path)
    analyse(book := shelve(tmp_path / "渡 口.txt"))
    assert readable_files(book.root) | {"_progress.md": ""} == readable_files(tmp_path / "库") | {"_progress.md": ""}
    assert json.loads(chaiwen("status", "库", "--json")[1])["usage"]["usd"] == pytest.approx(charged(standin))
    made = len(standin.batches)
    assert (batch()[0], len(standin.batches)) == (0, made)


def test_expired_errored_and_faulty_items_are_asked_again(batch, standin, tmp_path):
    troubles = {
        "summary-1": [Expire(), HttpError(529), HttpError(500)],
        "summary-2": [HttpError(400)],
        "summary-3": [Say("半句", "max_tokens")],
        "summary-4": [NONSENSE],
    }
    standin.respond = lambda call: (troubles.get(job_id(call.user)) or [answer(call.user)]).pop(0)
    standin.download_stops = [100]
    assert batch()[0] == 0
    progress = readable_files(tmp_path / "库")["_progress.md"]
    assert all(row in progress for row in ("第1章 | success", "第2-3章 | retry_same_model", "第4章 | retry_sonnet"))


@pytest.mark.parametrize(
    ("trouble", "words"), [(Expire(), "没有处理"), (HttpError(402), "充值"), (HttpError(404), "模型名")]
)
def test_trouble_that_is_not_the_books_pauses_and_fails_nothing(trouble, words, batch, standin, tmp_path):
    standin.respond = lambda call: trouble
    code, out = batch()
    assert (code, words in out, "没做成" in out) == (1, True, False)
    standin.respond = lambda call: answer(call.user)
    assert_finished_and_bought_once(batch(), standin, tmp_path)


def test_a_round_of_nonsense_is_not_bought_again_from_sonnet(batch, standin):
    standin.wrong = True
    assert "为免白花钱" in batch()[1]
    assert len(standin.batches) == 1


def test_a_restart_collects_and_no_other_runner_buys_meanwhile(batch, chaiwen, standin, tmp_path):
    standin.held = True
    assert [batch("--no-wait")[0] for _ in range(2)] == [1, 1]
    assert len(standin.batches) == 1
    assert all("还没取回" in chaiwen(command, "库")[1] for command in ("analyze", "next", "status"))
    standin.held = False
    assert_finished_and_bought_once(batch(), standin, tmp_path)


def test_cancelling_keeps_what_was_answered(batch, chaiwen, standin, tmp_path):
    standin.held = True
    batch("--no-wait")
    assert (batch("--cancel")[0], len(standin.batches), len(standin.bills)) == (0, 1, 1)
    assert chaiwen("next", "库")[0] == 0
    standin.held = False
    assert_finished_and_bought_once(batch(), standin, tmp_path)


def test_being_killed_before_the_id_is_stored_buys_nothing_twice(batch, standin, client_env, tmp_path):
    def kill(made):
        standin.on_create = lambda batch: None
        strangers = [{"custom_id": f"other{n}", "params": {}} for n in range(len(made.requests))]
        results = [{"custom_id": request["custom_id"], "result": {"type": "expired"}} for request in strangers]
        standin.batches += [made, Batch(strangers, status="ended", results=results)]
        process.kill()
        return "upload lost"

    standin.on_create = kill
    process = subprocess.Popen([*LAUNCHER, "batch", "渡 口.txt", "--out", "库"], env=client_env, cwd=tmp_path)
    assert process.wait(120) != 0
    assert_finished_and_bought_once(batch(), standin, tmp_path)
    assert {made.status for made in standin.batches} == {"ended"}


def test_lost_uploads_lost_replies_and_refused_creations_are_sorted_out(batch, standin, tmp_path):
    fates = ["reply lost", "upload lost", HttpError(429), HttpError(500)]
    standin.on_create = lambda made: fates.pop(0) if fates else None
    assert_finished_and_bought_once(batch(), standin, tmp_path)
    assert {made.status for made in standin.batches} == {"ended"}


def test_a_batch_that_is_gone(batch, standin):
    batch("--no-wait")
    first = standin.batches.pop()
    assert "换回提交时用的密钥" in batch()[1]
    standin.batches.append(first)
    first.archived = True
    code, out = batch()
    assert (code, "29 天" in out) == (0, True)


def test_an_answer_that_no_job_can_take_yet_is_kept(batch, standin, tmp_path):
    for _ in range(2):
        batch("--no-wait")
    assert "任务编号：framework" in str(standin.batches[-1].requests)
    summary = tmp_path / "库" / "章节" / "第2章_摘要.md"
    text = summary.read_bytes()
    summary.write_text("改到一半", encoding="utf-8")
    assert batch()[0] == 1
    summary.write_bytes(text)
    assert_finished_and_bought_once(batch(), standin, tmp_path)


def test_batches_stay_within_the_size_limit(batch, standin, tmp_path, monkeypatch):
    monkeypatch.setattr(service, "MOST_BYTES", 60_000)
    standin.most_bytes = 60_000
    assert_finished_and_bought_once(batch(), standin, tmp_path)


def test_stop_ends_the_waiting(batch, chaiwen, standin, tmp_path):
    standin.held, stopper = True, threading.Thread(target=stop_run, args=(tmp_path / "库",))
    standin.on_create = lambda made: stopper.start()
    code, out = batch()
    stopper.join()
    assert (code, "已停止" in out) == (1, True)


@pytest.mark.parametrize(("key", "advice"), [("", "API 密钥"), ("wrong", "不接受这个密钥")])
def test_a_missing_or_wrong_key(key, advice, batch, in_client_env):
    in_client_env["ANTHROPIC_API_KEY"] = key
    code, out = batch()
    assert (code, advice in out) == (1, True)


def folder_of(top, files):
    for name, chapters in files.items():
        (path := top / "书 架" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(map(chapter_text, chapters)), encoding="utf-8")
    return top / "书 架"


def test_a_folder_of_books_shares_one_budget_and_a_bad_file_holds_up_no_other(batch, chaiwen, standin, tmp_path):
    shelf = folder_of(tmp_path, {"甲.txt": (1, 2, 3), "乙.txt": (1, 2, 3, 4), "空.txt": ()})
    code, out = chaiwen("batch", shelf, "--budget", 0.15)
    assert (code, "已到预算" in out) == (1, True)
    assert 0.05 < charged(standin) <= 0.15
    code, out = chaiwen("batch", shelf)
    assert (code, "跳过" in out and "空.txt" in out) == (1, True)
    for title, chapters in (("甲", 3), ("乙", 4)):
        assert_full_library(tmp_path / "拆文库" / title, chapters)
    assert chaiwen("batch", "拆文库")[0] == 0


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"001.txt": (1,), "002.txt": (2,), "003.txt": (3,)}, 1),
        ({"1-2.txt": (1, 2), "3-4.txt": (3, 4)}, 1),
        ({"第一卷.txt": (1, 2), "第二卷.txt": (1, 2)}, 1),
        ({"甲/第1章.txt": (1,), "甲/第2章.txt": (2,), "乙.txt": (1, 2)}, 2),
    ],
)
def test_a_folder_is_one_book_or_many(files, count, tmp_path):
    assert len(books_in(folder_of(tmp_path, files))) == count


def test_a_folder_that_could_be_either_is_refused(tmp_path):
    with pytest.raises(InputError, match="一本书还是几本书"):
        books_in(folder_of(tmp_path, {"甲.txt": (1, 2), "乙 上册.txt": (1, 2)}))
