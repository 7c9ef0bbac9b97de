"""Stage 6 on its own."""

import re

import pytest

from making import analyse, shelve, write_book


def alone(book):
    return analyse(book, stages=("6",))[0]


@pytest.mark.parametrize("summarised", [False, True])
def test_the_style_needs_no_other_stage(summarised, tmp_path):
    book = shelve(write_book(tmp_path))
    if summarised:
        analyse(book, stages=("2",))
    (request,) = alone(book).requests
    assert ("## 各章主基调" in request.packet) == summarised
    page = (book.root / "文风.md").read_text("utf-8")
    samples = re.findall(r"基调：\S+\n.*?```\n(.*?)\n```", page, re.DOTALL)
    assert "文风可用：是" in page
    assert len(samples) >= 4
    assert all(sample in book.whole_text for sample in samples)
    assert alone(book).ids == []


def test_a_few_more_chapters_change_the_figures_and_buy_nothing(tmp_path):
    alone(book := shelve(write_book(tmp_path, chapters=100)))
    before = (book.root / "文风.md").read_text("utf-8")
    assert alone(shelve(write_book(tmp_path, chapters=110))).ids == []
    after = (book.root / "文风.md").read_text("utf-8")
    assert after != before
    assert after.partition("## 对话技法")[2] == before.partition("## 对话技法")[2]
    assert alone(shelve(write_book(tmp_path, chapters=130))).ids == ["style"]
