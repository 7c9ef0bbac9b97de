"""An unsupported fact goes back once, and then becomes 原文未明确."""

import json
import shutil

import pytest

from chaiwen.engine.runner import Waiting
from chaiwen.engine.steps import facts
from chaiwen.library.results import Results
from making import analyse, chapter_text, readable_files, shelve
from standin.answers import answer
from standin.fact_answers import objection
from standin.server import NONSENSE

TRUE = "邝青石欠了米行3000两[1.1]。"
FALSE = "邝青石欠了米行五千两[1.1]。"


@pytest.fixture
def book(tmp_path):
    heading, body = chapter_text(1).split("\n", 1)
    opening = "邝青石欠了米行三千两。\n筑基期的訾半仙看着邝青石。"
    path = tmp_path / "渡口.txt"
    path.write_text(f"{heading}\n{opening}\n{body}{chapter_text(2)}{chapter_text(3)}", encoding="utf-8")
    return shelve(path)


def model(sentence, *corrections, step=None):
    """The setting's background holds the sentence. The follow-up's attempts get the corrections, or change nothing."""

    def override(request):
        if request.job_id == "setting-1":
            setting = json.loads(answer(request.packet))
            setting["background"] = f"故事在渡口[1.1]。{sentence}"
            setting["power"]["steps"][0] |= step or {}
            return json.dumps(setting, ensure_ascii=False)
        if request.job_id == "recheck-setting-1" and corrections:
            rows = json.loads(answer(request.packet))["sentences"]
            text = corrections[request.attempt - 1]
            return text if text == NONSENSE else json.dumps({"sentences": [rows[0] | {"text": text}]})
        return None

    return override


def background(book):
    return readable_files(book.root)["设定/世界观/背景设定.md"]


def follow_ups(runner):
    return [request for request in runner.requests if request.job_id.startswith("recheck")]


def test_a_true_answer_costs_nothing_more(book):
    assert follow_ups(analyse(book, model(TRUE))[0]) == []
    assert "欠了米行3000两" in background(book)


def test_only_the_sentence_goes_back_with_its_source_and_the_stored_answer_stays(book):
    (request,) = follow_ups(analyse(book, model(FALSE, TRUE))[0])
    assert FALSE in request.packet
    assert "> 邝青石欠了米行三千两。" in request.packet
    assert "故事在渡口" not in request.packet
    assert "故事在渡口（第1章 P1）。邝青石欠了米行3000两（第1章 P1）。" in background(book)
    assert FALSE in dict(Results(book.root).everything())["setting-1"][-1].answer


@pytest.mark.parametrize("corrections", [(), (FALSE.replace("五", "七"),), (NONSENSE, NONSENSE)])
def test_what_stays_unsupported_is_withdrawn(corrections, book):
    runner, _ = analyse(book, model(FALSE, *corrections))
    assert {request.job_id for request in follow_ups(runner)} == {"recheck-setting-1"}
    assert "邝青石欠了米行（数目原文未明确）（第1章 P1）。" in background(book)


def test_a_correction_may_not_drop_or_move_the_citation(book):
    runner, _ = analyse(book, model(FALSE, "邝青石欠了钱。", "邝青石欠了钱[1]。"))
    assert len(follow_ups(runner)) == 2
    assert "原文未明确" in background(book)


def test_a_rank_that_is_someone_elses_is_withdrawn_from_the_table(book):
    analyse(book, model(TRUE, step={"person": "邝青石", "rank": "筑基", "point": "1.1"}))
    assert "| 邝青石 | 原文未明确 | 第1章 P1 |" in readable_files(book.root)["设定/世界观/力量体系.md"]


def test_later_stages_get_the_corrected_sentence(book):
    def override(request):
        if request.job_id == "framework":
            return json.dumps(json.loads(answer(request.packet)) | {"drive": "邝青石要还五千两。"})
        return None

    packet = next(request.packet for request in analyse(book, override)[0].requests if request.job_id == "plot-1")
    assert "邝青石要还（数目原文未明确）。" in packet


def test_notes_made_under_other_rules_are_not_believed(book, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(facts, "RULES", facts.RULES - 1)
        patch.setattr(facts, "doubt_about", lambda statement, objections, witness: None)
        analyse(book, model(FALSE, TRUE))
    assert "五千两" in background(book)
    analyse(book, model(FALSE, TRUE))
    assert "欠了米行3000两" in background(book)


def test_a_second_walk_looks_nothing_up_and_lost_notes_cost_no_call(book, monkeypatch):
    analyse(book, model(FALSE, TRUE))
    before = readable_files(book.root)
    with monkeypatch.context() as patch:
        patch.setattr(facts, "witness_of", None)
        assert analyse(book)[0].ids == []
    shutil.rmtree(book.root / ".chaiwen" / "facts")
    assert analyse(book)[0].ids == []
    assert readable_files(book.root) == before


SWAPPED = "訾半仙看着邝青石[1.1]，邝青石考上了铁牌[1.1]。"


def read_as(verdict, words, *corrections, sentence=SWAPPED, step=None):
    def override(request):
        if request.job_id.startswith("reading-setting-1"):
            return objection(request.packet, words, "1¶2", verdict)
        return model(sentence, *corrections, step=step)(request)

    return override


def test_what_a_reading_contradicts_goes_back_with_its_paragraph(book):
    runner, _ = analyse(book, read_as("矛盾", "铁牌", SWAPPED.replace("铁牌", "竹牌")))
    (request,) = follow_ups(runner)
    assert "疑点：铁牌，原文不是这样" in request.packet
    assert "> 筑基期的訾半仙看着邝青石。" in request.packet
    assert "邝青石考上了竹牌" in background(book)
    assert {r.model for r in runner.requests if r.job_id.startswith("reading")} == {"haiku"}


@pytest.mark.parametrize("corrections", [(), (SWAPPED.replace("看着", "盯着"),)])
def test_what_a_reading_contradicts_is_withdrawn_if_its_clause_comes_back_as_it_was(corrections, book):
    analyse(book, read_as("矛盾", "邝青石考上", *corrections))
    assert "着邝青石（第1章 P1），（原文未明确）了铁牌（第1章 P1）。" in background(book)


def test_a_contradicted_promotion_is_withdrawn_from_the_table(book):
    analyse(book, read_as("矛盾", "铁牌", sentence=TRUE, step={"person": "邝青石", "rank": "铁牌", "point": "1.1"}))
    assert "| 邝青石 | 原文未明确 | 第1章 P1 |" in readable_files(book.root)["设定/世界观/力量体系.md"]


@pytest.mark.parametrize(("words", "sent_back"), [("铁牌", False), ("我这辈子没求过人", True)])
def test_what_a_reading_only_misses_goes_back_if_code_misses_it_too(words, sent_back, book):
    sentence = "邝青石考上了铁牌，「我这辈子没求过人」[1.1]。"
    assert bool(follow_ups(analyse(book, read_as("未见", words, sentence=sentence))[0])) == sent_back


def test_a_reading_that_was_cut_off_is_still_owed(book):
    def cut_off(request):
        if request.job_id.startswith("reading-setting-1"):
            raise Waiting
        return model(SWAPPED)(request)

    assert "4a" not in analyse(book, cut_off)[1].finished
    analyse(book, read_as("矛盾", "铁牌"))
    assert "考上了（原文未明确）" in background(book)


def test_answers_from_before_there_were_readings_need_none(book):
    analyse(book, model(SWAPPED))
    shutil.rmtree(book.root / ".chaiwen" / "objections")
    for path in (book.root / ".chaiwen" / "results").glob("reading-*"):
        path.unlink()
    assert analyse(book)[0].ids == []
