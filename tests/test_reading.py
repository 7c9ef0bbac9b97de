"""A model's reading of claims: its packets, its stored verdicts, and `verify --read`."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaiwen.engine.replay import record
from chaiwen.evidence.address import Address
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.questions import Question
from chaiwen.library.files import STATE, writing
from chaiwen.stages.job import Faults
from chaiwen.stages.packets import LIMIT
from chaiwen.stages.reading import readings
from chaiwen.verify.library import book_of
from chaiwen.verify.outcome import last_outcome
from standin.fact_answers import objection

BOOK = "第一章 欠债\n蔺小满拒绝卖船。\n邝青石欠了米行三千两。\n第二章 上路\n邝青石走了四十里。\n"
REPORT = "蔺小满答应卖船（第1章 ¶1）。\n\n邝青石走了很远（第2章 ¶1）。\n\n开篇的压力给得很足，读者很难放下。\n"


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "别人 的库"
    for name, text in {"原文/书.txt": BOOK, "拆文报告.md": REPORT, "_progress.md": "# 进度"}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def handed_out(output):
    return re.findall(r"材料：(.*)\n把回答写入：(.*)", output)


def answer_by_files(chaiwen, root, answer):
    """Gives the packets that were asked."""
    packets = []
    for packet, path in handed_out(chaiwen("verify", root, "--serial")[1]):
        packets.append((root / packet).read_text("utf-8"))
        (root / path).write_text(answer(packets[-1]), encoding="utf-8")
    chaiwen("verify", root, "--serial")
    return packets


def reversed_meaning(packet):
    return objection(packet, "答应", "1¶1")


def found(chaiwen, root):
    status, output = chaiwen("verify", root, "--json")
    return status, json.loads(output)


def test_plain_verify_reuses_verdicts_and_keeps_them_apart_from_what_code_found(root, chaiwen):
    assert (found(chaiwen, root)[0], "objections" in found(chaiwen, root)[1]) == (0, False)
    (packet,) = answer_by_files(chaiwen, root, reversed_meaning)
    assert "压力" not in packet
    status, report = found(chaiwen, root)
    (row,) = report["objections"]
    assert (status, report["faults"], row["line"], row["fact"], row["verdict"]) == (1, [], 1, "答应", "contradicted")
    assert row["source"] == {"chapter": 1, "paragraph": 1, "text": "蔺小满拒绝卖船。"}
    assert (report["counts"]["read"], report["counts"]["unread"]) == (1, 0)


def test_only_what_changed_is_bought_again(root, chaiwen):
    answer_by_files(chaiwen, root, reversed_meaning)
    assert answer_by_files(chaiwen, root, reversed_meaning) == []
    (root / "拆文报告.md").write_text("# 报告\n" + REPORT.replace("答应", "不肯"), encoding="utf-8")
    status, report = found(chaiwen, root)
    assert (status, report["counts"]["unread"]) == (0, 1)
    (packet,) = answer_by_files(chaiwen, root, reversed_meaning)
    assert ("不肯" in packet, "四十里" in packet) == (True, False)
    (root / "原文" / "书.txt").write_text(BOOK.replace("四十", "五十"), encoding="utf-8")
    assert found(chaiwen, root)[1]["counts"]["unread"] == 1


def test_an_address_outside_the_packet_is_refused_and_asked_again(root, chaiwen):
    answer_by_files(chaiwen, root, lambda packet: objection(packet, "答应", "1¶9"))
    assert "objections" not in found(chaiwen, root)[1]
    (retry,) = answer_by_files(chaiwen, root, reversed_meaning)
    assert "材料里没有段落 [1¶9]" in retry
    assert found(chaiwen, root)[1]["counts"]["objections"] == 1


def test_the_price_alone_asks_and_stores_nothing(root, chaiwen):
    status, output = chaiwen("verify", root, "--read", "--price")
    assert (status, (root / STATE).exists()) == (0, False)
    assert re.fullmatch("有 2 条说法.*0.01 美元。\n", output)


def test_a_reading_can_be_replayed(root, chaiwen, tmp_path):
    answer_by_files(chaiwen, root, reversed_meaning)
    record(book_of(root)[0], tmp_path / "answers", "替身")
    (root / STATE).rename(tmp_path / "state")
    status, output = chaiwen("verify", root, "--replay", tmp_path / "answers")
    assert (status, "== 模型对读后有异议 ==\n拆文报告.md:1  答应" in output) == (1, True)


def test_workers_read_with_the_small_model(root, chaiwen, standin, in_client_env):
    standin.respond = lambda call: reversed_meaning(call.user)
    status, output = chaiwen("verify", root, "--read")
    assert (status, "模型对读后有异议 1 处" in output) == (1, True)
    assert ["haiku" in call.model for call in standin.calls] == [True]


def test_the_last_outcome_is_kept_and_knows_what_changed(root, chaiwen):
    chaiwen("verify", root)
    assert last_outcome(root) is None
    answer_by_files(chaiwen, root, reversed_meaning)
    outcome = last_outcome(root)
    assert (outcome.counts, outcome.changed(root)) == (found(chaiwen, root)[1]["counts"], [])
    assert outcome.rows["objections"][0].source.text == "蔺小满拒绝卖船。"
    for name in ("概要.md", "拆文报告.md", "原文/书.txt", "_progress.md"):
        (root / name).write_text(f"{BOOK}。", encoding="utf-8")
    assert outcome.changed(root) == ["原文/书.txt", "拆文报告.md", "概要.md"]


def test_a_library_in_use_is_verified_all_the_same(root, chaiwen):
    with writing(root):
        status, output = chaiwen("verify", root)
    assert (status, "没有存下" in output, last_outcome(root)) == (0, True, None)


def question(text, chapter, first, count, cited=True):
    passages = (Passage(Address(chapter, 0, n), "文" * 300) for n in range(first, first + count))
    return Question(text, "", tuple(passages), cited)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(1, 2000), st.integers(1, 30), st.integers(1, 60), st.integers(1, 50)), max_size=40)
)
def test_packets_keep_their_limit_and_hold_each_claim_and_passage_once(shapes):
    asked = [question("说" * length, *place) for length, *place in shapes]
    made = list(readings(asked * 2, "5", "对读"))
    assert sorted(q.key for reading in made for q in reading.questions) == sorted({q.key for q in asked})
    for reading in made:
        shown = re.findall(r"^\[(\S+)\] ", reading.job.packet, re.MULTILINE)
        assert sorted(shown) == sorted({str(p.address) for q in reading.questions for p in q.passages})
        assert len(reading.job.packet) < LIMIT - 2_000


def test_a_guessed_place_can_contradict_a_claim_but_need_not_show_it():
    (reading,) = readings([question("他答应了", 1, 1, 1, cited=False)], "5", "对读")

    def said(verdict, **changes):
        row = json.loads(objection(reading.job.packet, "答应", "1¶1", verdict))["problems"][0] | changes
        return [o.words for (o,) in reading.objections(reading.job.accept(json.dumps({"problems": [row]}))).values()]

    assert (said("矛盾"), said("未见"), said("矛盾", words="没写过的字")) == (["答应"], [], ["他答应了"])
    with pytest.raises(Faults, match="没有第 2 条"):
        said("矛盾", number=2)
