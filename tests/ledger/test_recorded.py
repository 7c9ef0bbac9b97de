"""The example, with the answers that a real model gave."""

import asyncio
import re
import shutil

import pytest
from keeping import Project, cited

from chaiwen.engine.runner import Reply
from chaiwen.engine.settings import Settings
from chaiwen.ledger.catching_up import CatchUp
from making import EXAMPLE

FOLDER = EXAMPLE.parent / "ledger"


class Recorded:
    def __init__(self, suffix=""):
        self.suffix = suffix

    async def answer(self, request):
        assert request.attempt == 1
        return Reply((FOLDER / "answers" / f"{request.job_id}{self.suffix}.txt").read_text("utf-8"))


@pytest.fixture
def example(empty):
    chapters = re.split(r"(?m)^(?=第[一二三四五六七八九十]+章 )", EXAMPLE.read_text("utf-8"))[1:]
    for number, text in enumerate([*chapters, (FOLDER / "chapter-13.txt").read_text("utf-8")], 1):
        empty.write(number, text)
    return empty


def commit(project: Project, chapters, suffix=""):
    work = CatchUp(project.root, Recorded(suffix), Settings(), unattended=True)
    asyncio.run(work.run(chapters))
    assert not work.refused
    return [finding for outcome in work.done for finding in outcome["findings"]]


def test_the_clean_chapters_raise_nothing_and_the_five_planted_contradictions_are_found(example):
    assert commit(example, range(1, 13)) == example("continuity") == []
    assert [(item["chapter"], item["mention"]) for item in example("preflight")["pending"]] == [(6, "贺掌柜")]
    (hero,) = example("index", "get-by-alias", "--alias", "屈一嘴")
    ranks = [example.state(hero["id"], "--at", chapter)["牌级"] for chapter in (1, 3, 6, 12)]
    assert (ranks, hero["is_protagonist"]) == (["草牌", "竹牌", "铁牌", "铜牌"], True)
    key = re.findall(r"^\| (\d+) \|.*\(([\d, ]+)\) \|$", (FOLDER / "chapter-13-key.md").read_text("utf-8"), re.M)
    planted = {int(line): [int(chapter) for chapter in chapters.split(",")] for line, chapters in key}
    findings = commit(example, [13])
    assert {finding["line"] for finding in findings} == planted.keys()
    assert len(planted) == 5
    assert all(finding["other_chapter"] in planted[finding["line"]] for finding in findings)


def test_a_revised_chapter_is_held_to_its_outline_and_contradicts_only_what_it_changed(example):
    commit(example, range(1, 13))
    before, text = example("index", "get-core-entities", "--all"), example.root / "正文/第0003章-渡口.md"
    revised = text.read_text("utf-8").replace("摸出一块竹牌", "摸出一块铁牌")
    example.write(3, revised.replace("屈有粮摸着竹牌", "会里破例叫他连升两级。屈有粮摸着铁牌"))
    shutil.copytree(FOLDER, example.root / "大纲", ignore=lambda _, names: set(names) - {"outline.md"})
    assert "- 宗鹤年亲自到场刁难" in example("packet", "--chapter", 3)
    assert cited(commit(example, [3], ".revised")) == [("old_value", 6, 3), ("unplanted", 6, 3)]
    assert "宗鹤年亲自到场刁难" in (example.root / ".chaiwen/runs.jsonl").read_text("utf-8").splitlines()[-1]
    assert example("index", "get-core-entities", "--all") == before
