"""`search` on libraries in every state."""

import json
import os
import sqlite3
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chaiwen.cli.ending import wrap_up
from chaiwen.search import book, cache, notes, parsing
from chaiwen.search.codes import Finder, plain
from chaiwen.search.index import PASSAGE, indexed
from making import analyse, shelve, write_book

FILL = "河上起了雾，船都靠了岸。" * 14
CHAPTERS = (
    ["邝青石进了城。", FILL, "头一场拍卖，底价十两。", FILL, "本站网址 www.example.com 拍卖"],
    ["老邝输了一局棋。", FILL, "蔺小满笑出了声。"],
    ["蔺小满去看拍卖。", FILL, "邝青石这一回败得更惨。", FILL, "他升到了 Lv9。"],
)
SUMMARY = """**出场人物**：
| 角色 | 本章重要性 | 别名 | 本章表现 |
|---|---|---|---|
| 邝青石 | major | 老邝 | 下棋 |
**情节点**：
P1 **对弈**：类型冲突 | 邝青石{event} | 涉及邝青石
<!-- ¶1 -->
主题标签成长 | 基调：压抑
P2 **旁观**：类型对话 | 蔺小满幸灾乐祸 | 涉及蔺小满
主题标签搞笑 | 基调：轻松
"""


def save(path, text, encoding="utf-8"):
    """With a time long past, which the cache trusts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding)
    os.utime(path, (1e9, 1e9))


def novel(chapters=CHAPTERS, titles=("进城", "对局", "再来")):
    parts = zip(titles, chapters, strict=True)
    return "".join(f"第{n}章 {title}\n" + "\n".join(lines) + "\n" for n, (title, lines) in enumerate(parts, 1))


@pytest.fixture
def root(chaiwen, tmp_path):
    save(tmp_path / "渡 口.txt", novel())
    assert chaiwen("scan", "渡 口.txt")[0] == 0
    return tmp_path / "拆文库" / "渡 口"


@pytest.fixture
def summary(root):
    save(path := root / "章节" / "第2章_摘要.md", SUMMARY.format(event="首尝挫折"))
    return path


@pytest.fixture
def found(chaiwen, root):
    def search(*args, at=root):
        status, output = chaiwen("search", at, *args, "--json")
        assert status == 0, output
        return json.loads(output)["results"]

    return search


def chapters(results):
    return [hit["chapter"] for hit in results]


def test_a_scanned_book_gives_passages_with_their_addresses(found, chaiwen, root):
    first, second = sorted(found("拍卖"), key=lambda hit: hit["chapter"])
    assert first["paragraphs"][0] <= 3 <= first["paragraphs"][1] < 5
    assert "头一场拍卖，底价十两。" in first["text"]
    assert (second["address"], second["point"]) == ("第3章 ¶1-2", None)
    assert "还没有章节摘要" in chaiwen("search", root, "拍卖")[1]


@pytest.mark.parametrize("query", ["拍賣", "哪几场拍卖？", " 拍卖 "])
def test_the_script_and_the_words_of_asking_change_nothing(found, query):
    assert sorted(chapters(found(query))) == [1, 3]


def test_a_traditional_book_answers_a_simplified_question(chaiwen, found, tmp_path):
    save(tmp_path / "繁.txt", novel().replace("卖", "賣").replace("邝", "鄺"))
    chaiwen("scan", "繁.txt")
    assert "拍賣" in found("拍卖", at="拆文库/繁")[0]["text"]
    assert chapters(found("--person", "邝青石", at="拆文库/繁")) == [1, 3]
    assert {(hit["book"], hit["chapter"]) for hit in found("底价", at="拆文库")} == {("渡 口", 1), ("繁", 1)}


def test_what_the_book_lacks_is_not_found(found):
    assert found("卖身") == found("飞船") == found("网址") == []
    assert chapters(found("ＬＶ9")) == [3]
    assert chapters(found("棋")) == [2]


def test_the_first_time_favours_early_chapters(found):
    assert chapters(found("他第一次输是什么时候？")) == [2]
    usual, first = ({hit["chapter"]: hit["score"] for hit in found(query)} for query in ("拍卖", "第一次拍卖"))
    assert (first[1] == usual[1], first[3] < usual[3]) == (True, True)


def test_a_listing_is_in_reading_order_and_needs_every_word(found, chaiwen, root):
    assert chapters(found("输/败", "--in-order")) == [2, 3]
    assert chapters(found("拍卖 蔺小满", "--in-order")) == [3]
    assert chapters(found("拍卖", "--in-order", "--chapters", "2-")) == [3]
    assert "后面还有 1 章可能有：3。" in chaiwen("search", root, "拍卖", "--in-order", "--top", 1)[1]


def test_a_title_counts_for_one_hit_of_its_chapter(found, chaiwen, tmp_path):
    save(tmp_path / "题.txt", novel(titles=("蔺小满未到", "棋王爭霸", "拍卖会")))
    chaiwen("scan", "题.txt")
    titled = partial(found, at="拆文库/题")
    assert [hit["address"] for hit in titled("争霸")] == ["第2章 ¶1-2"]
    assert chapters(titled("争霸/底价", "--in-order")) == [1, 2]
    (hit,) = titled("争霸", "--person", "蔺小满")
    assert "蔺小满笑出了声。" in hit["text"]
    assert chapters(titled("--person", "蔺小满")) == [2, 3]
    plainly, boosted = ({hit["chapter"]: hit["score"] for hit in search("拍卖")} for search in (found, titled))
    assert (boosted[1] == plainly[1], boosted[3] > max(plainly.values())) == (True, True)


def test_a_title_is_picked_out_among_many_passing_mentions(found, chaiwen, tmp_path):
    bodies = [[f"第{n}天，他听说有拍卖。", FILL, "雾" * n] for n in range(1, 41)]
    save(tmp_path / "长.txt", novel(bodies, [*["赶路"] * 38, "拍卖会", "赶路"]))
    chaiwen("scan", "长.txt")
    assert chapters(found("拍卖", at="拆文库/长"))[0] == 39


def test_aliases_and_filters_come_from_the_summaries_so_far(found, summary):
    assert sorted(chapters(found("老邝"))) == [1, 2, 3]
    assert chapters(found("输/败", "--in-order", "--person", "邝青石")) == [2, 3]
    (hit,) = found("--tone", "壓抑", "--type", "冲突", "--person", "老邝")
    assert (hit["address"], hit["text"], hit["point"]["number"]) == ("第2章 ¶1", "老邝输了一局棋。", 1)
    assert found("1") == []
    assert chapters(found("一局棋", "--tone", "压抑")) == [2]
    assert found("--tone", "压抑", "--type", "对话") == found("拍卖", "--tone", "压抑") == []
    assert [(hit["address"], hit["text"]) for hit in found("幸灾乐祸")] == [("第2章 P2", "")]


def test_the_casts_table_and_the_pages_count_as_the_author_left_them(found, root, summary):
    table = "## 人物总表\n| 角色 | 分级 | 已合并的别名 |\n|---|---|---|\n| 蔺小满 | 主角 | 满丫头 |\n"
    save(root / "角色" / "角色关系.md", table, "gb18030")
    save(root / "设定" / "世界观" / "金手指.md", "- 代价：每用一次就倒霉（第2章 P1）。")
    assert set(chapters(found("满丫头"))) == set(chapters(found("--person", "主角"))) == {2, 3}
    assert [hit["address"] for hit in found("金手指的代价是什么？")] == ["第2章 ¶1"]


def test_an_edit_shows_at_once_even_if_size_and_time_stay(found, summary, monkeypatch):
    assert chapters(found("挫折")) == [2]
    with monkeypatch.context() as patch:
        patch.delattr(parsing, "summary")
        assert chapters(found("挫折")) == [2]
    save(summary, SUMMARY.format(event="首尝苦果"))
    assert (found("挫折"), chapters(found("苦果"))) == ([], [2])
    summary.unlink()
    assert found("苦果") == []


def test_the_points_of_a_rewritten_chapter_are_dropped(found, chaiwen, root, summary, tmp_path):
    assert chaiwen("migrate", root)[0] == 0
    chaiwen("next", root, "--full")
    assert chapters(found("挫折")) == [2]
    save(tmp_path / "渡 口.txt", novel([CHAPTERS[0], ["新添的一段。", *CHAPTERS[1]], CHAPTERS[2]]))
    assert chaiwen("scan", "渡 口.txt")[0] == 0
    assert (found("挫折"), chapters(found("新添"))) == ([], [2])


def test_a_damaged_cache_is_replaced_and_a_newer_one_refused(found, chaiwen, root, summary):
    (root / cache.CACHE).write_bytes(b"broken" * 100)
    assert chapters(found("挫折")) == chapters(found("挫折")) == [2]
    with closing(sqlite3.connect(root / cache.CACHE)) as db:
        db.execute(f"pragma user_version = {cache.FORMAT + 1}")
    save(summary, SUMMARY.format(event="再尝挫折"))
    status, output = chaiwen("search", root, "挫折")
    assert (status, "请先升级" in output) == (2, True)


@pytest.fixture
def text(root):
    os.utime(path := root / "原文" / "原文.txt", (1e9, 1e9))
    return path


def test_the_text_is_read_again_only_when_it_has_changed(found, chaiwen, root, text, monkeypatch):
    before = found("拍卖")
    with monkeypatch.context() as patch:
        patch.delattr(book.Book, "whole_text")
        assert found("拍卖") == before != []
    save(text, novel().replace("拍卖", "竞价"))
    status, output = chaiwen("search", root, "拍卖")
    assert (status, "被改动过" in output) == (2, True)
    assert chaiwen("scan", root)[0] == 0
    assert (found("拍卖"), sorted(chapters(found("竞价")))) == ([], [1, 3])
    text.unlink()
    assert "读不到原文" in chaiwen("search", root, "竞价")[1]


@pytest.mark.parametrize("name", [book.INDEX, notes.INDEX])
def test_a_damaged_index_is_replaced_and_a_newer_one_refused(found, chaiwen, root, text, summary, name):
    before, path = found("老邝"), root / name
    whole = path.read_bytes()
    for damaged in (b"", b"broken" * 100, whole[: len(whole) // 2]):
        path.write_bytes(damaged)
        assert (found("老邝"), path.read_bytes()) == (before, whole)
    np.save(path, np.array((cache.FORMAT + 1,), [("format", int)]))
    status, output = chaiwen("search", root, "老邝")
    assert (status, "请先升级" in output) == (2, True)


def test_an_index_that_cannot_be_written_costs_only_time(found, root, text):
    (root / book.INDEX).mkdir()
    assert sorted(chapters(found("拍卖"))) == [1, 3]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([], "要找什么"),
        (["？！"], "只有标点"),
        (["长" * 201], "太长"),
        (["船", "--tone", "开心"], "可以选"),
        (["船", "--chapters", "9-3"], "章节范围"),
        (["船", "--person", " "], "人名"),
    ],
)
def test_bad_input_is_explained(chaiwen, root, args, words):
    status, output = chaiwen("search", root, *args)
    assert (status, words in output) == (2, True)


@given(st.text("船後后aA \n　，𬀩", max_size=40), st.lists(st.text("船后a𬀩", min_size=1, max_size=3), max_size=3))
def test_the_finder_agrees_with_a_plain_search(text, words):
    kept = [at for at, char in enumerate(text) if not char.isspace()]
    squeezed = plain("".join(text[at] for at in kept))
    expected = {word: [at for index, at in enumerate(kept) if squeezed.startswith(word, index)] for word in words}
    assert {word: at.tolist() for word, at in Finder(words)(text).items()} == expected


@given(
    st.lists(st.text("船後后aA \n　，𬀩", max_size=20), min_size=1, max_size=3),
    st.text("船后a𬀩", min_size=1, max_size=3),
)
def test_the_index_agrees_with_the_finder(tmp_path_factory, ends, word):
    texts = [end and "雾" * (PASSAGE - 5) + end for end in ends]
    index = indexed(tmp_path_factory.getbasetemp() / "absent.npy", None, lambda: texts)
    find = Finder([word])
    expected = [edge + at // PASSAGE for edge, text in zip(index.edges, texts, strict=False) for at in find(text)[word]]
    assert sorted(index.blocks(word)) == expected
    assert [index[position] for position in range(len(texts))] == texts


@pytest.mark.parametrize(("encoding", "line_end", "tail"), [("utf-8", "\n", "\n\n"), ("utf-8-sig", "\r\n", "")])
def test_saving_the_text_again_moves_nothing(found, root, encoding, line_end, tail):
    before = found("拍卖")
    (root / "原文" / "原文.txt").write_text(novel().rstrip() + tail, encoding, newline=line_end)
    assert found("拍卖") == before != []


def test_an_analysis_leaves_nothing_for_the_first_search_to_parse(found, tmp_path, monkeypatch):
    shelved = shelve(write_book(tmp_path))
    tally = analyse(shelved)[1]
    for path in shelved.root.rglob("*.md"):
        os.utime(path, (1e9, 1e9))
    wrap_up(tally, full=True)
    monkeypatch.delattr(parsing, "summary")
    monkeypatch.delattr(parsing, "page")
    assert any(hit["point"] for hit in found("邝青石", at=shelved.root))
