"""The agent's side: its packet, its draft, and catching up through a runner."""

import asyncio
import json
import random
import re
from contextlib import suppress

import pytest
from keeping import PROSE, change, event, person

from chaiwen.engine.runner import CallFailed, Reply
from chaiwen.engine.settings import Settings
from chaiwen.ledger import draft, outline, packet, schema
from chaiwen.ledger.catching_up import CatchUp, outstanding, prompt
from chaiwen.ledger.committing import prepare
from chaiwen.ledger.expanding import expand
from chaiwen.ledger.home import Refusal
from chaiwen.ledger.index import reading
from chaiwen.ledger.prose import LONGEST, find_prose
from chaiwen.stages.packets import LIMIT
from standin.client import ROOT

DRAFT = """```
新|dao|物品|断水刀|腰刀
称呼|kuang|邝木头|0.9
场景|1|渡口|kuang 蔺小满|过河
场景｜3｜井边｜zi｜说境界
升|3|kuang|realm|练气|筑基
得|1|dao|kuang
诺|4|bell|60|查出是谁敲的钟
大纲|写到|进渡口
钩子|悬念钩|weak
摘要|过了河|听见钟
```"""
AGENT = (ROOT / "agents/data-agent.md").read_text("utf-8")


def drafted(book, chapter, text, status=0):
    book.write(chapter)
    path = book("packet", "--chapter", chapter).splitlines()[-1]
    (book.root / path).write_text(text, encoding="utf-8")
    return book("artifacts", "--chapter", chapter, status=status)


def test_a_draft_becomes_three_artifacts_that_commit(book):
    assert drafted(book, 2, DRAFT)["warnings"] == []
    extraction = json.loads((book.root / ".webnovel/tmp/extraction_result.json").read_bytes())
    assert [(s["index"], s["start_line"], s["end_line"]) for s in extraction["scenes"]] == [(1, 1, 2), (2, 3, 4)]
    assert [(e["event_id"], e["event_type"]) for e in extraction["accepted_events"]] == [
        ("evt-ch2-001", "power_breakthrough"),
        ("evt-ch2-002", "artifact_obtained"),
        ("evt-ch2-003", "promise_created"),
    ]
    assert {"id": "lin", "type": "角色", "mentions": ["蔺小满"], "confidence": 1.0} in extraction["entities_appeared"]
    book.write(3)
    assert book("chapter-commit", "--chapter", 3, status=1)["code"] == "INVALID_ARTIFACT"
    assert book("chapter-commit", "--chapter", 2)["findings"] == []
    assert (book.state("kuang"), book.state("dao")) == ({"realm": "筑基"}, {"owner": "kuang"})
    assert "bell|查出是谁敲的钟\nkuang|realm=筑基" in book("packet", "--chapter", 2)
    drafted(book, 3, "收|4|bell|是风\n摘要|完")
    assert "promise_paid_off" in (book.root / ".webnovel/tmp/extraction_result.json").read_text("utf-8")


@pytest.mark.parametrize(
    "line",
    ["变|3|nobody|realm||筑基", "变|3|kuang|realm|筑基", "变|三|kuang|a||b", "收|1|none|完", "新|a|人|甲", "怪|1"],
)
def test_a_faulty_line_is_quoted_and_leaves_no_artifact_to_commit(book, line):
    (fault,) = drafted(book, 1, f"{line}\n摘要|完", status=1)["faults"]
    assert line in fault
    assert book("chapter-commit", "--chapter", 1, status=1)["code"] == "NOT_FOUND"


def test_a_new_loop_under_a_taken_id_is_kept_and_one_said_again_is_not_doubled(book):
    for chapter, content in enumerate(("井底那口钟是谁敲的", "断水刀从哪里来", "那口钟究竟是谁敲的"), 2):
        drafted(book, chapter, f"埋|4|mi|60|{content}\n摘要|完")
        book("chapter-commit", "--chapter", chapter)
    assert [(loop["id"], loop["planted_chapter"]) for loop in book("index", "open-loops")] == [("mi", 2), ("mi_2", 3)]


def test_a_damaged_draft_is_expanded_or_refused_and_never_crashes(book):
    rng, passed = random.Random(3), 0
    book.write(2)
    with reading(book.root) as db:
        prose = find_prose(book.root, 2)
        for _ in range(300):
            cells = re.split(r"(\||\n)", DRAFT)
            cells[rng.randrange(len(cells))] = rng.choice(["", "|", "\n", "0", "99999", "１", "lin", "dao", ".", "无"])
            with suppress(Refusal):
                passed += bool(prepare(book.root, db, 2, prose, expand(db, 2, prose, "".join(cells))))
    assert 50 < passed < 250


def test_the_packet_is_bounded_shows_no_future_and_an_unseen_id_is_not_taken_over(book):
    crowd = [person(f"p{n}", f"路人{n}号", payload={"description": "长" * 500}) for n in range(400)]
    loops = [event("open_loop_created", f"l{n}", content=f"第{n}个谜" * 20) for n in range(400)]
    loops[200:200] = [event("open_loop_created", "bell", content="井底那口钟是谁敲的")]
    book.commit(2, entities=crowd, events=loops)
    book.commit(9, changes=[change("kuang", "realm", None, "金丹")])
    book.write(5, PROSE + "路人377号来了。")
    shown = book("packet", "--chapter", 5)
    assert all(part in shown for part in ("realm=练气", "\np377|", "\nbell|", "\n4 井底那口钟"))
    assert "p378" not in shown
    book.write(5, "".join(f"路人{n}号" for n in range(400)).ljust(LONGEST - 6, "水"))
    assert len(book("packet", "--chapter", 5)) < LONGEST + sum(packet.ROOM.values()) + 300 < LIMIT - 9_000
    book.write(5, "水\n" * (LONGEST // 2))
    assert book("packet", "--chapter", 5, status=1)["code"] == "TOO_LONG"
    drafted(book, 5, "新|p378|角色|邝木头\n变|1|p378|age||九\n摘要|完")
    book("chapter-commit", "--chapter", 5)
    assert (book.state("p378"), book.state("p378_2")) == ({}, {"age": "九"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("第1卷-详细大纲.md", "# 第1-9章\n## 第1章\n甲\n## 第2章：过河\n### 要点\n- 拔刀\n## 第12章\n乙"),
        ("总纲.txt", "第一章 甲\n第二章 过河\n拔刀\n第三章 乙"),
        ("细纲/第002章.md", "他们连夜过河，到了对岸就拔刀"),
        ("表.md", "| 第1章 | 甲 |\n| 第2章 | 过河，拔刀 |\n\n## 附录\n乙"),
        ("单.md", "- **第2章** 过河\n  - 拔刀\n- **第3-5章** 乙"),
    ],
)
def test_the_chapter_s_part_of_the_outline_is_found(book, name, text):
    (book.root / "大纲" / name).parent.mkdir(parents=True)
    (book.root / "大纲" / name).write_bytes(text.encode("gb18030"))
    assert re.findall("[甲乙]|过河|拔刀", outline.planned(book.root, 2)) == ["过河", "拔刀"]
    book.write(2)
    assert "## 本章大纲" in book("packet", "--chapter", 2)
    assert outline.planned(book.root, 30) == ""


def test_the_definition_agrees_with_the_code(empty):
    forms, example = re.findall(r"```\n(.*?)```", prompt(), re.DOTALL)
    assert {line.split("|")[0]: line.count("|") for line in forms.splitlines()} == {
        tag: len(columns.split()) for tag, columns in draft.COLUMNS.items()
    }
    drafted(empty, 1, f"新|ji_wanzhou|角色|纪晚舟\n新|haitu|物品|海图\n{example}摘要|完")
    assert f"高于 {schema.ADOPTED}" in AGENT and f"低于 {schema.DOUBTFUL}" in AGENT
    assert "、".join(schema.ENTITY_TYPES) in AGENT
    names = [
        *schema.PAYLOADS,
        *(key for one in (*schema.SCHEMAS.values(), *schema.PAYLOADS.values()) for key in one["required"]),
    ]
    assert [name for name in names if f"`{name}`" not in AGENT] == []
    assert "CLAUDE_PLUGIN_ROOT" not in prompt()


class Scripted:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    async def answer(self, request):
        self.requests.append(request)
        if isinstance(answer := self.answers.pop(0), Exception):
            raise answer
        return Reply(answer)


def caught_up(book, *answers, **options):
    work = CatchUp(book.root, runner := Scripted(*answers), Settings(), **options)
    asyncio.run(work.run(outstanding(book.root, 0, 99, again=False)))
    assert not runner.answers
    return work, runner.requests


def test_catching_up_retries_gives_each_chapter_the_last_and_redoes_only_what_was_edited(book):
    for chapter in (2, 3):
        book.write(chapter)
    work, requests = caught_up(book, CallFailed("断了"), "变|1|kuang", DRAFT, "摘要|完")
    assert "「变|1|kuang」应当有 6 栏" in requests[2].packet
    assert "realm=筑基" in requests[3].packet
    assert work.done[0]["run"]["auto_handled"][0] == "重做了 2 次"
    book.write(2, PROSE + "改了一句。")
    assert [outcome["revision"] for outcome in caught_up(book, DRAFT)[0].done] == [2]
    assert caught_up(book)[0].done == []


ASKS = "待定|2|邝木头|kuang lin|没说是谁\n称呼|zi|半仙|0.3\n大纲|漏写|拔刀\n摘要|完"


def test_a_question_stops_the_run_and_is_settled_without_another_call(book):
    for chapter in (2, 3):
        book.write(chapter)
    for answers in ([ASKS], []):
        work, _ = caught_up(book, *answers)
        assert (work.done, work.refused[2].details["missed_nodes"]) == ([], ["拔刀"])
    assert [item["mention"] for item in book("preflight")["pending"]] == ["邝木头", "半仙"]
    for wrong in (["别人", "skip"], ["邝木头", "nobody"]):
        assert book("resolve", "--chapter", 2, "--name", *wrong, status=1)["code"] == "NOT_FOUND"
    assert book("resolve", "--chapter", 2, "--name", "邝木头", "邝青石", status=1)["code"] == "REJECTED"
    assert book("resolve", "--chapter", 2, "--name", "半仙", "new", "--waive-outline")["status"] == "accepted"
    assert [book("index", "get-by-alias", "--alias", word)[0]["id"] for word in ("邝木头", "半仙")] == [
        "kuang",
        "ch2_1",
    ]
    assert [outcome["chapter"] for outcome in caught_up(book, "摘要|完")[0].done] == [3]


def test_an_unattended_run_keeps_its_questions_for_later_and_goes_past_a_failure(book):
    for chapter in (2, 3, 4):
        book.write(chapter)
    work, _ = caught_up(book, ASKS, "不答", "不答", "不答", "摘要|完", unattended=True)
    assert ([outcome["chapter"] for outcome in work.done], list(work.refused)) == ([2, 4], [3])
    assert work.done[0]["run"]["needs_user_action"]
    assert book("resolve", "--chapter", 2, "--name", "邝木头", "skip")["status"] == "accepted"
    assert [(item["chapter"], item["mention"]) for item in book("preflight")["pending"]] == [(2, "半仙")]


def test_someone_called_by_surname_is_shown_and_an_unseen_name_is_not_doubled(book):
    regulars = [person(f"p{n}", f"路人{n}") for n in range(20)]
    book.commit(2, entities=regulars, present=[one["entity_id"] for one in regulars])
    book.commit(3, present=[one["entity_id"] for one in regulars])
    book.write(5, "蔺掌柜来了。")
    shown = book("packet", "--chapter", 5)
    assert ("\nlin|" in shown, "\nzi|" in shown) == (True, False)
    (book.root / shown.splitlines()[-1]).write_text("新|x|角色|訾半仙\n变|1|x|age||九\n摘要|完", encoding="utf-8")
    book("artifacts", "--chapter", 5)
    book("chapter-commit", "--chapter", 5)
    assert book.state("zi") == {"age": "九"}


def test_a_draft_s_nested_field_does_not_wipe_out_a_plain_one(book):
    drafted(book, 2, "变|3|kuang|realm.小境界||后期\n摘要|完")
    book("chapter-commit", "--chapter", 2)
    assert book.state("kuang") == {"realm": "练气", "realm·小境界": "后期"}


def test_artifacts_of_an_older_text_do_not_pass_for_the_new_one(book):
    drafted(book, 2, DRAFT)
    book.write(2, PROSE + "改了一句。")
    assert "又改过" in book("chapter-commit", "--chapter", 2)["warnings"][0]
    assert book("preflight")["edited"] == ["2"]
