"""The cast and the setting of a book that takes several levels, with the stretches made small."""

import json
import re

import pytest

from chaiwen.engine.desk import Orders
from chaiwen.engine.work import work
from chaiwen.stages import stretches
from making import Scripted, analyse, readable_files
from peopled import HERO, name, peopled_book, world_jobs
from standin.answers import answer
from standin.server import NONSENSE

CHAPTERS = 60


@pytest.fixture(autouse=True)
def small_stretches(monkeypatch):
    """Five chapters to a piece, two pieces to a stretch."""
    monkeypatch.setattr(stretches, "PIECE", 4_000)
    monkeypatch.setattr(stretches, "STRETCH", 8_000)


def points(number):
    arc = (number - 1) // 5
    return [f"{HERO} {name('arc', arc, n % 4)}" for n in range(10)]


def ranks_and_places(request):
    """Each piece has a rank, a step and a place of its own. Every combination leaves out all but one rank."""
    if not (piece := re.fullmatch(r"setting-0-(\d+)", request.job_id)):
        return None
    setting, own = json.loads(answer(request.packet)), name("arc", int(piece[1]) - 1, 0)
    setting["places"] = [setting["places"][0] | {"name": own}, setting["places"][0] | {"name": "没有的地方"}]
    setting["factions"][0]["name"] = own
    setting["power"]["ranks"] = [setting["power"]["ranks"][0] | {"name": own}]
    setting["power"]["steps"][0] |= {"person": HERO, "rank": own}
    return json.dumps(setting, ensure_ascii=False, separators=(",", ":"))


def test_a_golden_finger_that_has_not_been_used_needs_no_ability(tmp_path):
    def unused(request):
        if request.kind == "setting":
            setting = json.loads(answer(request.packet))
            return json.dumps(setting | {"edge": setting["edge"] | {"abilities": []}})
        return None

    analyse(book := peopled_book(tmp_path, 3, points), unused)
    assert "- 当前能力：原文未明确" in readable_files(book.root)["设定/世界观/金手指.md"]


@pytest.mark.parametrize("failing", ["", "setting-2-1"])
def test_every_step_place_and_faction_survives_the_reduction(failing, tmp_path):
    def override(request):
        return NONSENSE if request.job_id == failing else ranks_and_places(request)

    runner, tally = analyse(book := peopled_book(tmp_path, CHAPTERS, points), override)
    setting, own = tally.analysis.setting, [name("arc", arc, 0) for arc in range(12)]
    assert [(step.rank, step.point.chapter) for step in setting.power.steps] == list(
        zip(own, range(1, 60, 5), strict=True)
    )
    assert [rank for rank in setting.ranks if rank in own] == own
    for entries in (setting.places, setting.factions):
        assert [entry.name for entry in entries if entry.name in (*own, "没有的地方")] == own
    assert f"| {HERO} | {own[-1]} | 第56章 P1 | 5 |" in readable_files(book.root)["设定/世界观/力量体系.md"]
    first = (request for request in runner.requests if request.attempt == 1 and request.job_id.startswith("setting"))
    assert [request.job_id for request in first if request.model == "sonnet"] == ["setting-2-1"]


def test_every_point_is_read_and_every_arc_has_its_people(tmp_path):
    runner, tally = analyse(book := peopled_book(tmp_path, CHAPTERS, points))
    for kind in ("notes", "setting-0"):
        shown = "".join(request.packet for request in runner.requests if request.job_id.startswith(kind))
        assert len(set(re.findall(r"^\[\d+\.\d+\]", shown, re.MULTILINE))) == 10 * CHAPTERS
    files = readable_files(book.root)
    for arc in range(12):
        assert f"角色/{name('arc', arc, 0)}.md" in files
        assert f"**{name('arc', arc, 3)}**" in files["角色/README.md"]
    assert "\n- 第56-60章：" in files[f"角色/{HERO}.md"]
    assert f'```mermaid\nflowchart LR\n  p0["{HERO}"]' in files["角色/角色关系.md"]
    assert max(row.point.chapter for row in tally.analysis.relations.relations) == 56


def test_appending_or_editing_asks_only_about_what_changed(tmp_path):
    analyse(peopled_book(tmp_path, CHAPTERS, points))
    runner, _ = analyse(book := peopled_book(tmp_path, CHAPTERS + 5, points))
    *others, profiles = sorted(world_jobs(runner), key=lambda job: job.startswith("profiles"))
    assert set(others) - {"setting-2-1"} == {"cast-7", "notes-13", "setting-7", "setting-1-2"}
    packet = next(request.packet for request in runner.requests if request.job_id == profiles)
    assert f"- {name('arc', 12, 0)}（" in packet
    assert f"- {HERO}（" not in packet
    assert "\n- 第61-65章：" in readable_files(book.root)[f"角色/{HERO}.md"]
    assert work(book, Orders(writes=False)).waiting == []

    path = book.root / "章节" / "第31章_摘要.md"
    before = path.read_text("utf-8")
    path.write_text(before.replace("| 记下", "| 记下改过的", 1), "utf-8")
    redone = world_jobs(analyse(book)[0])
    assert {job for job in redone if job.startswith(("cast", "notes", "setting-0"))} == {"setting-0-7", "notes-7"}
    assert len([job for job in redone if job.startswith("profiles")]) == 1
    path.write_text(before, "utf-8")
    assert not [job for job in world_jobs(analyse(book)[0]) if job != "relations"]


def test_the_gathering_jobs_may_all_fail(tmp_path):
    book = peopled_book(tmp_path, 20, points)
    runner = Scripted(lambda request: NONSENSE if request.job_id.startswith(("notes", "setting-0", "cast-")) else None)
    work(book, Orders(runner, most_skips=None))
    assert {f"角色/{HERO}.md", "角色/角色关系.md", "设定/世界观/力量体系.md"} <= readable_files(book.root).keys()
