"""The author's corrections: the file as people type and save it, and what a correction redoes."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chaiwen.engine.desk import Desk, Orders
from chaiwen.engine.steps.corrections import corrected_summary, report_unused
from chaiwen.errors import InputError
from chaiwen.evidence.address import Address
from chaiwen.stages.corrections.facts import Amender
from chaiwen.stages.corrections.reading import BLANK, CORRECTIONS, read_corrections
from chaiwen.stages.forms import read_form
from chaiwen.stages.job import Faults
from chaiwen.stages.setting.forms import Entry
from chaiwen.stages.summary.document import read_document
from making import analyse, readable_files, shelve, write_book
from peopled import HERO, name, peopled_book, world_jobs
from standin.answers import answer


def understood(text):
    found = vars(read_corrections(text))
    return [(kind, list(line.names), line.chapters) for kind, lines in found.items() for line in lines]


@pytest.mark.parametrize(
    ("meant", "typed"),
    [
        (
            ("joined", ["卞阿橹", "花和尚"], ""),
            [
                "合并：卞阿橹、花和尚",
                "　合并 : 卞阿橹, 花和尚。",
                "1. 合併 卞阿橹 和 花和尚",
                "- 【合并】「卞阿橹」＝「花和尚」",
                "合并卞阿橹和花和尚",
            ],
        ),
        (("apart", ["王五（车夫）", "Tom Lee"], ""), ["分开：王五(车夫)，Tom Lee", "拆分：王五（车夫） Tom Lee"]),
        (
            ("assigned", ["卢掌柜", "卢三娘"], "3、7-19"),
            [
                "指认：第3章、第7-19章的卢掌柜 → 卢三娘",
                "指认:第３、７～１９章 卢掌柜->卢三娘",
                "指认 第三章、第七章到第十九章里的卢掌柜是卢三娘",
            ],
        ),
        (
            ("facts", ["三回都输了", "两回输了"], ""),
            [
                "更正：三回都输了 → 两回输了",
                "更正：“三回都输了（第3章 P5；第4章 P2）。”——》“两回输了”",
                "订正：三回都输了，应该是两回输了",
                "更正\t三回都输了\t=>\t两回输了",
            ],
        ),
        (("facts", ["三百两", "三十两"], "5"), ["更正：第5章：三百两 → 三十两", "更正：第五章的三百两改成三十两"]),
    ],
)
def test_a_line_may_be_typed_in_many_ways(meant, typed):
    assert [understood(line) for line in typed] == [[meant]] * len(typed)


def test_the_blank_file_says_nothing_and_its_examples_are_understood():
    assert understood(BLANK) == []
    assert len(understood(BLANK.replace("#     ", ""))) == 6


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("\n老橹就是卞阿橹", "第 2 行.*开头"),
        ("合并：老橹", "合并：甲、乙"),
        ("分开：王五、王五", "同名的两个人"),
        ("指认：王五 → 老橹", "第3章的甲"),
        ("更正：甲乙 → 丙 → 丁", "错的说法"),
        ("更正：三 → 四", "一个字"),
        ("更正：师兄 → 师弟\n更正：师弟 → 师兄", "又会被第 2 行改掉"),
        ("合并：甲一、乙一、丙一\n分开：丙一、甲一", "第 1 行要合并的人，第 2 行又要分开"),
        ("更正：三两 → 四两\n更正：三两 → 五两", "不同的说法"),
    ],
)
def test_what_cannot_be_understood_is_named(text, fault):
    with pytest.raises(Faults, match=fault):
        read_corrections(text)


WORDS = ["合并", "分开", "指认", "更正", "甲乙", "->", *"第章的是→十3：、（）「 \n\\[-"]


@given(st.lists(st.sampled_from(WORDS), max_size=14))
def test_any_text_is_read_or_refused(words):
    with suppress(Faults):
        Amender(read_corrections("".join(words)).facts)


@pytest.mark.parametrize(
    ("author", "before", "after"),
    [
        ("更正：三百两 → 三十两", "欠三百兩[1]，又欠一千三百两[2]", "欠三十两[1]，又欠一千三百两[2]"),
        ("更正：师兄 → 大师兄", "师兄见过大师兄[1]", "大师兄见过大师兄[1]"),
        ("更正：大师兄 → 师兄", "师兄见过大师兄[1]", "师兄见过师兄[1]"),
        ("更正：认输（第1章），走了 → 赢了", "他认输[1]，走了[2]", "他赢了[1][2]"),
        ("更正：第2章：师兄 → 师弟", "师兄来[1]。师兄走[2]。", "师兄来[1]。师弟走[2]。"),
        ("更正：12 → 21", "12人[12]", "21人[12]"),
    ],
)
def test_a_fact_is_replaced_where_it_is_meant(author, before, after):
    entry = read_form(Entry, json.dumps({"name": "渡口", "detail": before}), [Address(1), Address(2), Address(12)])
    assert Amender(read_corrections(author).facts).form(entry).detail == after


PEOPLE = [name(n) for n in range(11)]


@pytest.fixture
def book(tmp_path):
    def override(request):
        wrong = request.job_id.startswith(("profiles", "setting"))
        return answer(request.packet).replace("只用来占位", "他是个船夫") if wrong else None

    book = peopled_book(tmp_path, 10, lambda number: [f"{HERO} {who}" for who in PEOPLE])
    analyse(book, override)
    return book


def write(book, text, encoding="utf-8"):
    (book.root / CORRECTIONS).write_text(BLANK + text, encoding, newline="\r\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_merge_redoes_one_profile_survives_reruns_and_is_undone_for_nothing(encoding, book):
    before = readable_files(book.root)
    assert (book.root / CORRECTIONS).read_text("utf-8") == BLANK
    write(book, f"合并：{PEOPLE[0]}、{PEOPLE[9]}", encoding)
    runner, _ = analyse(book)
    assert world_jobs(runner) == ["profiles-3", "relations"]
    assert next(request.packet for request in runner.requests if request.job_id == "profiles-3").count("\n- ") == 1
    assert analyse(book)[0].ids == []
    files = readable_files(book.root)
    assert f"\n- 别名：{PEOPLE[9]}\n" in files[f"角色/{PEOPLE[0]}.md"]
    assert before.keys() - files.keys() == {f"角色/{PEOPLE[9]}.md"}
    write(book, "")
    assert analyse(book)[0].ids == []
    assert readable_files(book.root) == before


def test_a_wrong_fact_in_an_answer_leaves_every_page_and_later_packet(book):
    assert "船夫" in readable_files(book.root)["设定/世界观/金手指.md"]
    write(book, "更正：是个船夫 → 是个艄公")
    runner, _ = analyse(book)
    assert not [job for job in runner.ids if job.startswith(("cast", "setting", "profiles", "plot"))]
    assert "艄公" in next(request.packet for request in runner.requests if request.job_id == "report")
    assert not [file for file, text in readable_files(book.root).items() if "船夫" in text]


def test_a_mistake_in_the_file_costs_nothing_and_loses_nothing(book):
    before = readable_files(book.root)
    write(book, "随便写写")
    with pytest.raises(InputError, match=r"作者订正[\s\S]*第 15 行"):
        analyse(book)
    write(book, f"合并：邝青右、{PEOPLE[0]}")
    runner, tally = analyse(book)
    assert runner.ids == []
    assert f"没有叫「邝青右」的人，是不是「{HERO}」" in tally.failures[0].reason
    assert [file for file, text in before.items() if readable_files(book.root)[file] != text] == ["_progress.md"]


def test_a_summary_file_follows_a_correction_and_comes_back(tmp_path):
    analyse(book := shelve(write_book(tmp_path, chapters=2)), stages=("2",))
    path = book.root / "章节" / "第1章_摘要.md"
    before = path.read_text("utf-8")

    def read(author):
        write(book, author)
        desk = Desk(book, Orders())
        summary = corrected_summary(desk, book.chapter(1), read_document(path.read_text("utf-8")))
        report_unused(desk)
        return summary, [failure.reason for failure in desk.tally.failures]

    for _ in range(2):
        summary, faults = read("更正：蔺小满 → 蔺大满\n更正：没有的话 → 别的话")
        assert summary == read_document(path.read_text("utf-8"))
        assert "蔺大满" in [mention.name for mention in summary.cast]
        assert [point.quote for point in summary.points] == [point.quote for point in read_document(before).points]
        assert len(faults) == 1
        assert "找不到「没有的话」" in faults[0]
    assert read("")[0] == read_document(before)
    assert path.read_text("utf-8") == before


def test_a_wrong_fact_in_a_summary_leaves_every_page_and_packet(tmp_path):
    def wrong(request):
        return answer(request.packet).replace("记下", "记下他欠了三百两", 1) if request.job_id == "summary-4" else None

    analyse(book := shelve(write_book(tmp_path, chapters=8)), wrong)
    before = readable_files(book.root)
    write(book, "更正：欠了三百两 → 欠了三十两")
    runner, tally = analyse(book)
    assert tally.failures == []
    assert not [job for job in runner.ids if job.startswith(("summary", "opening", "cast", "style"))]
    assert "欠了三十两" in next(request.packet for request in runner.requests if request.job_id == "plot-1")
    texts = [*readable_files(book.root).values(), *(request.packet for request in runner.requests)]
    assert not [text for text in texts if "欠了三百两" in text]
    assert analyse(book)[0].ids == []
    write(book, "")
    assert analyse(book)[0].ids == []
    assert readable_files(book.root) == before
