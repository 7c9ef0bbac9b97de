"""`verify` on the replayed example, on edited copies of it, and on another tool's library."""

import json
import os
import shutil

import pytest
from click.testing import CliRunner

from chaiwen.cli import commands
from chaiwen.engine.desk import Orders
from chaiwen.engine.replay import Replay
from chaiwen.engine.work import work
from chaiwen.library.intake import read_book, take_in
from chaiwen.verify import shares
from making import EXAMPLE, analyse, run, shelve, write_book

BOOK = """第一章 欠债
邝青石欠了米行三千两银子。
蔺小满说：“这条船我是不会卖的。”
第二章 上路
邝青石走了四十里，筑基期的蔺小满跟在后面。
路边有个老人，戴着斗笠。
"""
SUMMARY = """## 第1章 欠债

**情节点**：

P1 **欠债**：类型铺垫 | 邝青石欠米行3000两 | 涉及邝青石,蔺小满
> “这条船我是不会卖的。”
主题标签金钱 | 基调：紧张
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    book = take_in(read_book(EXAMPLE), tmp_path_factory.mktemp("example"))
    work(book, Orders(Replay(EXAMPLE.with_name("answers"), book.text_digest)))
    return book.root


@pytest.fixture
def foreign(tmp_path):
    root = tmp_path / "别人的库"
    for name, text in {"原文/书.txt": BOOK, "章节/第1章_摘要.md": SUMMARY}.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(text, encoding="gb18030", newline="\r\n")
    return root


def report(root, *options):
    done = CliRunner().invoke(commands, ["verify", str(root), "--json", *options], catch_exceptions=False)
    return done.exit_code, json.loads(done.output)


def test_the_example_has_no_fault_and_few_doubts(example):
    status, found = report(example)
    assert (status, found["faults"]) == (0, [])
    assert 0 < len(found["doubts"]) < found["counts"]["checked"] / 100


def test_a_hand_edit_is_reported_with_its_line_and_passage(example, tmp_path):
    path = shutil.copytree(example, tmp_path / "copy") / "快速预览.md"
    lines = [*path.read_text("utf-8").splitlines(), "迟来井深三百八十七丈（第1章 P4）。"]
    path.write_text("\n".join(lines), encoding="utf-8")
    status, found = report(tmp_path / "copy")
    (fault,) = [fault for fault in found["faults"] if fault["fact"] == "三百八十七丈"]
    assert (status, fault["file"], fault["line"], fault["claim"]) == (1, "快速预览.md", len(lines), lines[-1])
    assert "二百八十七丈" in fault["source"]["text"]


def test_every_address_and_id_that_we_render_is_understood(tmp_path):
    analyse(book := shelve(write_book(tmp_path)))
    assert [fault["fact"] for fault in report(book.root)[1]["faults"]] == ["占位"]  # The stand-in's name for a person.


def test_another_tools_library_is_read_in_memory(foreign):
    (foreign / "拆文报告.md").write_text("开篇的压力给得很足，读者很难放下。", encoding="utf-8")
    before = sorted(foreign.rglob("*"))
    status, found = report(foreign, "--all")
    assert (status, found["faults"]) == (0, [])
    assert {"3000两", "蔺小满", "“这条船我是不会卖的。”"} <= {row["fact"] for row in found["checked"]}
    assert "judgement" in [row["kind"] for row in found["uncheckable"]]
    assert sorted(foreign.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("拆文报告.md", "高潮在第18-19章", "address"),
        ("拆文报告.md", "高潮在第十八章", "address"),
        ("拆文报告.md", "- 小高潮：第 1/2/7 章", "address"),
        ("拆文报告.md", "见第1章 P2", "address"),
        ("拆文报告.md", "他欠了钱（第1章 ¶1-3）", "address"),
        ("拆文报告.md", "| 模块 |\n|---|\n| EM-001 |\n\n用 EM-001 和 RH-002", "id"),
        ("概要.md", "- 总字数：9000+", "figure"),
        ("角色/邝青石.md", "邝青石已是筑基（第2章）", "rank"),
        ("角色/邝青石.md", "# 邝青石\n\n| 别名 | 置信度 |\n|---|---|\n| 铁算盘 | 1.0 |", "name"),
        ("文风.md", "### 片段 A\n- 出处：第1章\n```\n邝青石欠了米行一笔银子。\n```", "quote"),
        ("章节/第1章_摘要.md", SUMMARY.replace(",蔺小满", ",蔺小满 | 地点城外七十里"), "amount"),
        ("章节/第9章_摘要.md", SUMMARY, "address"),
        ("章节/第1章_摘要.md", SUMMARY.replace("3000", "5000"), "amount"),
        ("章节/第1章_摘要.md", SUMMARY.replace("这条船", "邝青石欠了米行"), "quote"),
        ("章节/第1章_摘要.md", SUMMARY.replace(",蔺小满", ",蔺小满,訾半仙"), "name"),
    ],
)
def test_faults_in_another_tools_library(name, text, kind, foreign):
    (foreign / name).parent.mkdir(exist_ok=True)
    (foreign / name).write_text(text, encoding="utf-8")
    status, found = report(foreign)
    assert (status, [(fault["file"], fault["kind"]) for fault in found["faults"]]) == (1, [(name, kind)])


def test_a_doubt_is_listed_and_does_not_fail(foreign):
    (foreign / "概要.md").write_text("靠「欠债还钱天经地义」开篇（第1章）。", encoding="utf-8")
    done = CliRunner().invoke(commands, ["verify", str(foreign)])
    assert done.exit_code == 0
    assert done.output.startswith("== 存疑 ==\n概要.md:1  「欠债还钱天经地义」")


def test_a_description_may_stand_for_a_name(foreign):
    (foreign / "概要.md").write_text("主要人物：斗笠老人、蓑衣老人", encoding="utf-8")
    assert [fault["fact"] for fault in report(foreign)[1]["faults"]] == ["蓑衣老人"]


def test_our_own_counts_are_not_looked_for_in_the_book(foreign):
    table = "| 角色 | 出场章数 |\n|---|---|\n| 邝青石 | 120 |"
    (foreign / "概要.md").write_text(f"核心配角：邝青石、蔺小满等 25 人\n\n{table}", encoding="utf-8")
    assert report(foreign)[1]["faults"] == []


def test_the_report_for_a_reader(foreign, client_env):
    (foreign / "概要.md").write_text("\n邝青石走了七十里（第2章）。", encoding="utf-8")
    done = run("verify", foreign, env=client_env, cwd=foreign)
    assert done.returncode == 1
    assert done.stdout.startswith("== 与原文不符或找不到 ==\n概要.md:2  七十里：原文这里是「四十里」")
    assert "不表示句子里的理解和评价是对的" in done.stdout


def test_a_folder_without_a_book_is_refused(client_env, tmp_path):
    (tmp_path / "_progress.md").write_text("# 进度", encoding="utf-8")
    done = run("verify", tmp_path, env=client_env, cwd=tmp_path)
    assert (done.returncode, "没有原文" in done.stderr) == (2, True)


def test_several_processes_find_what_one_does(example, monkeypatch):
    alone = report(example, "--all")
    monkeypatch.setattr(shares, "PAGES_EACH", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    assert report(example, "--all") == alone
