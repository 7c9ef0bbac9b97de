"""The projections equal a replay of the commits in chapter order, whatever happened on the way."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from copy import deepcopy

import pytest
from keeping import CAST, PEOPLE, Project, change, event, obtains, parts, person

from chaiwen.ledger import commits, merging, queries, revisions
from chaiwen.ledger.home import COMMITS, PROJECTIONS, Refusal
from chaiwen.ledger.identity import merge, unmerge
from chaiwen.ledger.index import INDEX, reading, updating
from making import LAUNCHER
from standin.client import ROOT

ROUNDS = int(os.environ.get("CHAIWEN_ROUNDS", "1"))
FIELDS = ("realm", "power", "power.realm", "power.level", "location.current", "status")
VALUES = ("练气", "筑基", "死亡", "复活", 3, None, {"realm": "金丹"})
REVISION_NAMES = (("chapters", "name"), ("held", "signature"))


def made_up(rng, chapter, reject=0.2):
    def anyone():
        return rng.choice(list(PEOPLE))

    def some(make):
        return [make() for _ in range(rng.randrange(4))]

    def happening():
        thread = f"loop{rng.randrange(3)}"
        return rng.choice([
            event(rng.choice(["open_loop_created", "promise_created"]), thread, content=f"钟{rng.random()}"),
            event(rng.choice(["open_loop_closed", "promise_paid_off"]), thread),
            event("relationship_changed", anyone(), to_entity=anyone(), relationship_type=rng.choice("敌友")),
            event("world_rule_revealed", "rule", rule_content=rng.choice(["练气在先", "金丹在后"])),
            obtains(anyone(), from_owner=anyone()),
        ])  # fmt: skip

    renamed = some(lambda: person(anyone(), rng.choice(["邝木头", "老訾"]), entity_type=rng.choice(["角色", "势力"])))
    return parts(
        chapter,
        events=some(happening),
        changes=some(lambda: change(anyone(), rng.choice(FIELDS), rng.choice(VALUES), rng.choice(VALUES))),
        entities=CAST if chapter == 1 else renamed[2:],
        present=some(anyone),
        seen=some(lambda: {"id": anyone(), "mentions": ["邝木头"], "confidence": rng.choice([0.3, 0.7, 0.9])}),
        pending=["那人"] * (rng.random() < reject),
    )


def replayed(accepted):
    """States and open threads by the plainest possible reading, which shares no code with the ledger."""
    states, threads = {entity: {} for entity in PEOPLE}, {}
    for chapter, artifacts in sorted(accepted.items()):
        for delta in artifacts["extraction_result"]["state_deltas"]:
            level, (*path, last) = states[delta["entity_id"]], delta["field"].split(".")
            for step in path:
                level[step] = level[step] if isinstance(level.get(step), dict) else {}
                level = level[step]
            level[last] = deepcopy(delta["new"])
        for one in artifacts["extraction_result"]["accepted_events"]:
            if one["event_type"].endswith("created"):
                threads.setdefault(one["subject"], (one["payload"]["content"], chapter))
            elif one["event_type"].endswith(("closed", "off")):
                threads.pop(one["subject"], None)
    return states, sorted(threads.values())


def assert_equals_a_rebuild(project):
    before = project.projections()
    shutil.rmtree(project.root / PROJECTIONS)
    assert project.projections() == before


def findings(project):
    with reading(project.root) as db:
        return revisions.findings_of(db, revisions.committed(db))


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_any_history_gives_the_projections_of_one_pass_in_order(tmp_path, seed):
    rng, project = random.Random(seed), Project(tmp_path / "乱序")
    accepted = {1: made_up(rng, 1, reject=0)}
    project.store(1, accepted[1])
    for _ in range(25):
        chapter, before = rng.randint(1, 8), findings(project)
        with suppress(Refusal):
            reported = project.store(chapter, artifacts := made_up(rng, chapter))["findings"]
            accepted[chapter] = artifacts
            known = {finding[:3] for finding in before}
            new = {(f.kind, f.subject, f.here.chapter) for f in findings(project) if f[:3] not in known}
            assert new <= {(finding["kind"], finding["subject"], finding["chapter"]) for finding in reported}
        with reading(project.root) as db:
            states = {entity: queries.state_at(db, entity, 8) for entity in PEOPLE}
            loops = sorted((loop["content"], loop["planted_chapter"]) for loop in queries.open_loops(db))
        assert (states, loops) == replayed(accepted)
    in_order = Project(tmp_path / "顺序")
    for chapter in sorted(accepted):
        in_order.store(chapter, accepted[chapter])
    assert project.projections(REVISION_NAMES) == in_order.projections(REVISION_NAMES)
    assert len(commits.listing(project.root)) == 26
    assert_equals_a_rebuild(project)


@pytest.mark.parametrize("seed", range(3 * ROUNDS))
def test_merges_among_the_commits_equal_a_rebuild_and_can_all_be_taken_back(tmp_path, seed):
    rng, project, plain = random.Random(seed), Project(tmp_path / "并"), Project(tmp_path / "不并")
    for step in range(12):
        artifacts = made_up(rng, chapter := rng.randint(2, 5) if step else 1, reject=0)
        for one in (project, plain):
            one.store(chapter, artifacts)
        with updating(project.root) as db, suppress(Refusal):
            entity, into = rng.sample(list(PEOPLE), 2)
            merge(project.root, db, entity, into) if step % 3 != 2 else unmerge(project.root, db, entity)
        project.store(*(again := (6, made_up(rng, 6, reject=0))))
        plain.store(*again)
        if step % 4 == 3:
            assert_equals_a_rebuild(project)
    assert commits.merges(commits.listing(project.root))
    with updating(project.root) as db:
        for entity in merging.projected(db):
            unmerge(project.root, db, entity)
    assert project.projections(REVISION_NAMES) == plain.projections(REVISION_NAMES)


WRITER = """
import random, sys
from contextlib import suppress
from pathlib import Path
from keeping import Project
from test_replay import Refusal, made_up
project, rng = Project(Path(sys.argv[1])), random.Random(sys.argv[2])
project.write = lambda chapter: None
while True:
    chapter = rng.randint(1, 8)
    with suppress(Refusal):
        print(chapter, project.store(chapter, made_up(rng, chapter))["revision"], flush=True)
"""


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_two_writers_killed_at_random_moments_lose_no_commit_that_they_reported(tmp_path, seed):
    rng, project = random.Random(seed), Project(tmp_path)
    project.store(1, made_up(rng, 1, reject=0))
    for chapter in range(2, 9):
        project.write(chapter)
    paths = os.pathsep.join(str(ROOT / folder) for folder in ("scripts", "tests", "tests/ledger"))
    env = os.environ | {"PYTHONPATH": paths}
    commands = ([sys.executable, "-c", WRITER, tmp_path, f"{seed}{side}"] for side in "ab")
    writers, reported = [subprocess.Popen(c, env=env, stdout=subprocess.PIPE) for c in commands], []
    while writers:
        writer = min(writers, key=lambda _: rng.random())
        time.sleep(rng.random() / 5)
        if len(commits.listing(tmp_path)) > 3 or writer.poll() is not None:
            assert writer.poll() is None
            writer.kill()
            reported += [line.split() for line in writer.communicate()[0].decode().splitlines(True) if "\n" in line]
            writers.remove(writer)
    stored = [tuple(map(int, name.split("-")[:2])) for name in commits.listing(tmp_path) if name.endswith(".json")]
    assert len(stored) == len(set(stored))
    assert {tuple(map(int, line)) for line in reported} <= set(stored)
    assert_equals_a_rebuild(project)


def test_commands_started_at_once_all_land(book):
    started = []
    for number, chapter in enumerate((2, 2, 3)):
        book.write(chapter)
        book.put(artifacts := parts(chapter, changes=[change("kuang", f"f{chapter}", None, number)]), str(number))
        files = [word for name in artifacts for word in (f"--{name.replace('_', '-')}", f"{number}/{name}.json")]
        started.append([*LAUNCHER, "--project-root", book.root, "chapter-commit", "--chapter", str(chapter), *files])
    env = os.environ | {"CHAIWEN_PYTHON": sys.executable}
    running = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE) for command in started]
    numbers = [json.loads(process.communicate()[0])["data"]["revision"] for process in running]
    assert sorted(numbers) == [1, 1, 2]
    assert book.state("kuang") == {"realm": "练气", "f2": numbers.index(2), "f3": 2}
    assert_equals_a_rebuild(book)


@pytest.mark.parametrize("part", ["index.db", "state.json", "summaries"])
def test_a_lost_projection_comes_back(book, part):
    before, path = book.projections(), book.root / PROJECTIONS / part
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert book.projections() == before


def test_a_damaged_index_or_summary_is_rebuilt(book):
    before = book.projections()
    (book.root / INDEX).write_bytes(b"not a database" * 99)
    assert book.state("kuang") == {"realm": "练气"}
    for options in ([], ["--chapter", 1]):
        (book.root / PROJECTIONS / "summaries/ch0001.md").write_bytes(b"")
        book("projections", "retry", *options)
        assert book.projections() == before
    assert book("projections", "retry", "--chapter", 9, status=1)["code"] == "NOT_FOUND"


def test_taking_a_revision_away_brings_back_the_one_before(book):
    before = book.projections()
    book.commit(1, changes=[change("kuang", "realm", None, "金丹")])
    book.commit(2, present=["kuang"])
    for name in commits.listing(book.root)[1:]:
        (book.root / COMMITS / name).unlink()
    assert book.projections() == before


@pytest.mark.parametrize(("content", "code"), [(b'{"format": 2}', "NEWER_FORMAT"), (b'{"form', "DAMAGED")])
def test_a_commit_that_cannot_be_read_is_named_and_not_passed_over(book, content, code):
    (path,) = (book.root / COMMITS).iterdir()
    path.write_bytes(content)
    error = book("projections", "retry", status=1)
    assert (error["code"], path.name in error["message"]) == (code, True)
    assert book("index", "open-loops", status=1)["code"] == code
