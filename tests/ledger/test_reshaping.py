"""Chapters are edited, inserted and deleted, and the ledger ends as if the book had been written so."""

import asyncio
import random
import re

import pytest
from keeping import PROSE, change, cited, event, person
from test_drafts import caught_up
from test_import import theirs
from test_replay import ROUNDS, assert_equals_a_rebuild

from chaiwen.engine.runner import Reply
from chaiwen.engine.settings import Settings
from chaiwen.ledger.catching_up import CatchUp, outstanding

NAMES = [surname + given for surname in "邝蔺訾岑" for given in ("青石", "小满")]


class Reader:
    """Records who goes where. It uses the ids that the packet shows, and makes up the others anew each time."""

    def __init__(self, rng):
        self.rng = rng

    async def answer(self, request):
        ids = {name: entity for entity, name in re.findall(r"(?m)^(\w+)\|角色[^|]*\|(\w+)", request.packet)}
        lines = ["摘要|完"]
        for line, name, place in re.findall(r"(?m)^(\d+) (\w+)到了(\w+)", request.packet):
            if name not in ids:
                ids[name] = f"p{self.rng.randrange(10**9)}"
                lines.append(f"新|{ids[name]}|角色|{name}")
            lines.append(f"变|{line}|{ids[name]}|location||{place}")
        return Reply("\n".join(lines))


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_after_any_reshaping_everyone_is_there_once_and_where_the_book_leaves_them(empty, seed):
    rng, chapters = random.Random(seed), []
    for step in range(14):
        text = "\n".join(f"{name}到了第{step}渡" for name in rng.sample(NAMES, 2))
        at = rng.randrange(len(chapters) + 1)
        chapters[at : at + rng.randrange(2)] = [text] if len(chapters) < 4 or rng.random() < 0.5 else []
        for path in (empty.root / "正文").iterdir():
            path.unlink()
        for number, text in enumerate(chapters, 1):
            empty.write(number, text)
        work = CatchUp(empty.root, Reader(rng), Settings())
        asyncio.run(work.run(outstanding(empty.root, 0, 99, again=False)))
        for gone in empty("preflight")["missing"]:
            empty("resolve", "--chapter", gone, "--drop")
        first_uses = {finding["subject"]: finding for finding in reversed(empty("continuity"))}.values()
        assert all(finding["kind"] == "unintroduced" and "--again" in finding["message"] for finding in first_uses)
        asyncio.run(work.run(sorted({finding["chapter"] for finding in first_uses})))
        everyone = empty("index", "get-core-entities", "--all")
        expected = dict(line.split("到了") for text in chapters for line in text.split("\n"))
        assert sorted((e["canonical_name"], e["current_json"]["location"]) for e in everyone) == sorted(
            expected.items()
        )
        assert (work.refused, empty("continuity")) == ({}, [])
    assert_equals_a_rebuild(empty)


def test_a_deleted_chapter_is_pointed_out_and_can_be_dropped_and_written_again(book):
    book.commit(2, changes=[change("kuang", "realm", "练气", "筑基")])
    book.commit(3, changes=[change("kuang", "realm", "筑基", "金丹")])
    assert book("resolve", "--chapter", 2, "--drop", status=1)["code"] == "STILL_THERE"
    book.write(2).unlink()
    assert (book("preflight")["edited"], book("catch-up")["missing"]) == ([], ["2"])
    assert "--drop" in book("continuity")[0]["message"]
    assert cited(book("resolve", "--chapter", 2, "--drop")["findings"]) == [("old_value", 3, 1)]
    assert (book("preflight")["committed"], book.state("kuang", "--at", 2)) == (["1", "3"], {"realm": "练气"})
    assert_equals_a_rebuild(book)
    theirs(book.root, 2)
    assert book("init")["imported"]["accepted"] == []
    assert book.commit(2)["revision"] == 3


def test_someone_whose_first_chapter_moves_up_keeps_her_name(book):
    book.write(2, "无事。")
    book.write(3, "岑三娘到了渡口")
    book.write(4, "无事。")
    caught_up(book, "摘要|完", "新|cen|角色|岑三娘\n摘要|完", "摘要|完")
    book.write(2, "岑三娘到了渡口")
    book.write(3, "无事。")
    caught_up(book, "变|1|cen|location||渡口\n摘要|完", "摘要|完")
    assert book("index", "get-by-alias", "--alias", "岑三娘")[0]["canonical_name"] == "岑三娘"


def test_going_back_to_the_accepted_text_withdraws_a_rejected_revision(book):
    book.commit(2, events=[event("open_loop_created", "bell", content="井底的钟")])
    book.write(2, PROSE + "黑影来了。")
    caught_up(book, "待定|5|黑影\n摘要|完")
    book.write(2)
    assert book("preflight")["rejected"] == book("preflight")["pending"] == []
    assert book("resolve", "--chapter", 2, "--close", "bell")["status"] == "accepted"
    assert book("preflight")["edited"] == []


def test_a_chapter_rejected_by_its_outline_is_read_again_when_the_outline_changes(book):
    (path := book.root / "大纲/第2章.md").parent.mkdir()
    path.write_text("过河，拔刀", encoding="utf-8")
    book.write(2)
    caught_up(book, "大纲|漏写|拔刀\n摘要|完")
    path.write_text("过河", encoding="utf-8")
    assert caught_up(book, "摘要|完")[0].done[0]["status"] == "accepted"


def test_the_protagonist_outlasts_a_revision_of_the_chapter_that_marked_him(empty):
    empty.commit(1, entities=[person("kuang")])
    for text, draft in ((PROSE, "主角|kuang\n摘要|完"), (PROSE + "又添了一句。", "摘要|完")):
        empty.write(2, text)
        caught_up(empty, draft)
        assert empty("index", "get-by-alias", "--alias", "邝青石")[0]["is_protagonist"]


def test_someone_merged_away_is_still_there_to_be_parted_after_a_revision(book):
    book.write(2, PROSE + "蒙面人来了。")
    caught_up(book, "新|masked|角色|蒙面人\n摘要|完")
    book.commit(3, changes=[change("masked", "age", None, 19)])
    book("merge-entity", "--entity", "蒙面人", "--into", "蔺小满")
    book.write(2, PROSE + "蒙面人又来了。")
    caught_up(book, "摘要|完")
    book("merge-entity", "--entity", "蒙面人", "--undo")
    assert [(e["id"], e["current_json"]) for e in book("index", "get-by-alias", "--alias", "蒙面人")] == [
        ("masked", {"age": 19})
    ]


def test_an_answer_does_not_accept_what_the_other_tool_rejected(book):
    book.commit(2, events=[event("open_loop_created", "bell", content="井底的钟")])
    theirs(book.root, 3, "rejected")
    book("init")
    assert book("resolve", "--chapter", 3, "--close", "bell", status=1)["code"] == "REJECTED"


def test_a_chapter_saved_from_word_is_pointed_out(book):
    (book.root / "正文/第2章.docx").write_bytes(b"PK")
    assert book("preflight")["unnumbered_files"] == ["正文/第2章.docx"]
