"""A project that webnovel-writer has kept so far."""

import json
import random

import pytest
from keeping import Project, change, event, parts, person
from test_commit import FULL, damaged

from test_setup import snapshot


def theirs(root, chapter, status="accepted", **content):
    path = root / f".story-system/commits/chapter_{chapter:03}.commit.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    commit = {"meta": {"chapter": chapter, "status": status}, **parts(chapter, **content)}
    path.write_text(json.dumps(commit, ensure_ascii=False), encoding="utf-8-sig")
    return path


@pytest.fixture
def old(tmp_path, chaiwen):
    project = Project(tmp_path / "旧 书", chaiwen)
    (project.root / ".chaiwen/ledger.json").unlink()
    for name in ("state.json", "index.db"):
        (project.root / ".webnovel" / name).write_bytes(b"theirs")
    project.write(1)
    seen = [{"id": "kuang", "type": "角色", "mentions": ["他", "邝青石", "邝木头"], "confidence": 0.9}]
    loops = [event("open_loop", name, description=f"{name}之谜", urgency="很急") for name in ("钟", "刀")]
    theirs(project.root, 1, seen=seen, events=loops, changes=[{"id": "kuang", "field_path": "realm", "to": "练气"}])
    theirs(project.root, 2, "rejected", changes=[change("kuang", "realm", "练气", "金丹")], pending=["那人"])
    faulty = [{"entity_id": "kuang", "field": "age"}, change("kuang", "realm", "练气", "筑基"), "?"]
    lin = person("lin", payload={"tier": "配角"})
    theirs(
        project.root, 1000, events=[event("loop_closed", "钟"), event("wedding", "lin")], changes=faulty, entities=[lin]
    )
    return project


def test_accepted_chapters_come_in_with_all_that_can_be_read_and_nothing_of_theirs_changes(old):
    before = {path: held for path, held in snapshot(old.root).items() if ".chaiwen" not in path.parts}
    imported = old("init")["imported"]
    assert (imported["accepted"], imported["rejected"]) == (["1", "1000"], ["2"])
    assert all(any(field in warning for warning in imported["warnings"]) for field in ("urgency", "[0].new", "tier"))
    assert (old.state("kuang", "--at", 2), old.state("kuang")) == ({"realm": "练气"}, {"realm": "筑基"})
    assert old("index", "get-aliases", "--entity", "kuang")["aliases"] == ["邝木头", "邝青石"]
    assert old("index", "get-by-alias", "--alias", "蔺小满")[0]["type"] == "角色"
    assert [loop["content"] for loop in old("index", "open-loops")] == ["刀之谜"]
    assert before.items() <= snapshot(old.root).items()


def test_importing_again_takes_only_what_is_new_and_never_over_our_own_commit(old):
    old("init")
    assert old("init")["imported"]["accepted"] == []
    old.commit(1, changes=[change("kuang", "age", None, 19)])
    for chapter in (1, 2):
        theirs(old.root, chapter, changes=[change("kuang", f"f{chapter}", None, 1)])
    assert old("init")["imported"]["accepted"] == ["2"]
    assert old.state("kuang") == {"age": 19, "f2": 1, "realm": "筑基"}


def test_prose_that_turns_up_after_the_import_is_taken_in_and_then_watched(old):
    old("init")
    old.write(1000)
    assert old("preflight")["edited"] == ["1000"]
    assert (old("init")["imported"]["accepted"], old("preflight")["edited"]) == (["1000"], [])
    old.write(1000, "全改了。")
    assert old("preflight")["edited"] == ["1000"]


def test_an_unreadable_commit_is_named_and_the_others_come_in(old):
    theirs(old.root, 3).write_bytes(b"{")
    imported = old("init", status=1)["imported"]
    assert (imported["accepted"], imported["unreadable"][0][:11]) == (["1", "1000"], "chapter_003")


def test_no_damage_to_a_commit_stops_an_import(old):
    rng = random.Random(5)
    whole = json.loads(theirs(old.root, 3, **FULL).read_bytes())
    for chapter in range(3, 80):
        commit = damaged(rng, damaged(rng, whole)) | {"meta": {"chapter": chapter, "status": "accepted"}}
        commit |= {} if isinstance(commit.get("extraction_result"), dict) else {"extraction_result": {}}
        theirs(old.root, chapter).write_text(json.dumps(commit), encoding="utf-8")
    assert old("init")["imported"]["accepted"] == ["1", "3-79", "1000"]
