"""A library that release 0.1 finished: six made-up chapters, in windows of two, with the stand-in's answers."""

import os
import shutil
import time
from pathlib import Path

import pytest

from chaiwen.engine.desk import Orders
from chaiwen.engine.status import status_of
from chaiwen.engine.steps import windows
from chaiwen.engine.work import work
from chaiwen.library.book import open_book
from making import analyse, readable_files, shelve, write_book


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setattr(windows, "FORMER_WINDOW", 2_000)
    shutil.unpack_archive(Path(__file__).with_name("released") / "library-0.1.zip", tmp_path / "拆文 库")
    return open_book(tmp_path / "拆文 库")


def edit_summary(book):
    path = book.root / "章节" / "第3章_摘要.md"
    path.write_text(path.read_text("utf-8").replace("**概要**：", "**概要**：改过。"), encoding="utf-8")
    return path


def windows_asked(book):
    return sorted(job for job in analyse(book)[0].ids if job.startswith(("plot", "beats")))


def test_it_opens_whole_and_buys_nothing(book):
    before, tally = readable_files(book.root), work(book, Orders(writes=False))
    found = tally.analysis
    assert status_of(book, tally).state == "completed"
    assert all((found.report, found.setting, found.profiles, found.structure.threads, found.structure.plot.loops))
    assert [analyse(book)[0].ids for _ in range(2)] == [[], []]
    after = readable_files(book.root)
    assert set(after) - set(before) == {"伏笔.md", "新鲜感.md"}
    assert set(before) <= set(after)


def test_new_chapters_leave_the_old_units_standing(book, tmp_path):
    grown = shelve(write_book(tmp_path, chapters=8))
    assert windows_asked(grown) == ["beats-1", "beats-2", "beats-3", "beats-4", "plot-4"]
    assert "已拆解：第1-8章" in readable_files(book.root)["拆文报告.md"]
    assert analyse(grown)[0].ids == []


def test_an_edit_after_the_upgrade_redoes_its_window(book):
    analyse(book)
    edit_summary(book)
    assert windows_asked(book) == ["beats-1", "beats-2", "beats-3", "plot-2"]


def test_so_does_an_edit_that_the_old_release_never_saw(book):
    os.utime(edit_summary(book), (time.time() + 600,) * 2)
    assert windows_asked(book) == ["beats-1", "beats-2", "beats-3", "plot-2"]


def test_a_correction_is_not_answered_from_the_old_answers(book):
    (book.root / "作者订正.txt").write_text("合并：蔺小满、訾半仙\n", encoding="utf-8")
    assert "profiles-1" in analyse(book)[0].ids
    assert "角色/訾半仙.md" not in readable_files(book.root)


@pytest.mark.parametrize("typed", ["\r\n# 备注\r\n", "更正：火星人 → 水星人"])
def test_a_line_that_changes_nothing_buys_nothing(typed, book):
    (book.root / "作者订正.txt").write_text(typed, encoding="utf-8")
    assert analyse(book)[0].ids == []


def test_a_corrected_fact_reaches_every_page(book):
    (book.root / "作者订正.txt").write_text("更正：替身模型 → 作者本人\n", encoding="utf-8")
    assert [analyse(book)[0].ids for _ in range(2)] == [["preview"], []]
    assert [name for name, text in readable_files(book.root).items() if "替身模型" in text] == []
