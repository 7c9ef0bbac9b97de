"""Times the ledger's commands, each as a new process, on made-up books: python benchmarks/ledger.py [CHAPTERS ...]

A chapter has 3,000 characters, 20 entities (one new, five in every chapter), 10 events and 8 changes of state.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"
sys.path.insert(0, str(SCRIPTS))

from chaiwen.ledger import artifacts, commits, home  # noqa: E402
from chaiwen.ledger.committing import prepare  # noqa: E402
from chaiwen.ledger.index import updating  # noqa: E402
from chaiwen.ledger.projecting import project  # noqa: E402
from chaiwen.ledger.prose import read_prose  # noqa: E402

RUNS = 9
HAN = [chr(code) for code in range(0x4E00, 0x4E00 + 1_500)]


def name(entity):
    return "".join(random.Random(entity).choices(HAN, k=3))


def write_chapter(root, chapter, draft=0):
    """Gives the prose's file and the artifacts. One loop in ten is never closed."""
    rng = random.Random(f"{chapter} {draft}")

    def words(count):
        return "".join(rng.choices(HAN, k=count))

    new = list(range(20)) if chapter == 1 else [18 + chapter]
    cast = new if chapter == 1 else [*range(5), *rng.sample(range(5, 18 + chapter), 14), *new]
    ids, lines = [f"e{entity}" for entity in cast], [f"{name(entity)}{words(46)}。" for entity in cast * 3]
    file = f"正文/第{chapter:04}章-{name(chapter)}.md"
    (root / file).write_text("\n".join(lines), encoding="utf-8")
    changes = [
        {"entity_id": ids[n], "field": ("realm", "location.current")[n % 2], "old": None, "new": lines[n][5:9]}
        for n in range(8)
    ]
    changes[0] |= {"old": f"第{chapter - 1}层", "new": f"第{chapter}{'层重'[draft % 2]}"}
    closed = chapter - 15
    events = [
        ("open_loop_created", f"loop{chapter}", {"content": lines[30][3:28]}),
        ("open_loop_closed", f"loop{closed}", {}) if closed > 0 and closed % 10 else ("power_breakthrough", "e0", {}),
        ("world_rule_revealed", f"rule{chapter}", {"rule_content": lines[31][3:28]}),
        ("artifact_obtained", "e0", {"artifact_id": f"item{chapter}", "name": lines[32][4:8], "owner": "e0"}),
        *(("relationship_changed", ids[n], {"to_entity": ids[n + 9], "relationship_type": "同门"}) for n in range(2)),
        *(("character_state_changed", ids[n], changes[n]) for n in range(4)),
    ]
    extraction = {
        "accepted_events": [
            {"event_id": f"evt-{n}", "chapter": chapter, "event_type": kind, "subject": subject, "payload": payload}
            for n, (kind, subject, payload) in enumerate(events)
        ],
        "state_deltas": changes,
        "entity_deltas": [
            {"entity_id": f"e{n}", "entity_type": "角色", "is_protagonist": n == 0, "payload": {"name": name(n)}}
            for n in new
        ],
        "entities_appeared": [{"id": f"e{n}", "mentions": [name(n)], "confidence": 0.95} for n in cast],
        "scenes": [{"start_line": 15 * n + 1, "summary": words(70), "characters": ids[n::4]} for n in range(4)],
        "summary_text": words(130),
    }
    nodes = {f"{kind}_nodes": [] for kind in ("planned", "covered", "missed", "extra")}
    return file, {
        "extraction_result": extraction,
        "fulfillment_result": nodes,
        "disambiguation_result": {"pending": []},
    }


def grow(root, first, last):
    with updating(root) as db:
        db.execute("PRAGMA synchronous = OFF")
        for chapter in range(first, last + 1):
            file, parts = write_chapter(root, chapter)
            commits.append(root, prepare(root, db, chapter, read_prose(root, file), parts))
            project(root, db)


def timed(root, *arguments):
    """Wall and CPU seconds. As on an author's computer, Python may keep its bytecode."""
    env = os.environ | {"CHAIWEN_PYTHON": sys.executable, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, SCRIPTS / "run.py", "--project-root", root, *map(str, arguments)]
    wall, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - wall, sum(os.times()[2:4]) - cpu


def measure(root, size):
    def commit(chapter, draft=0):
        artifacts.write(root, write_chapter(root, chapter, draft)[1])
        return timed(root, "chapter-commit", "--chapter", chapter)

    yield "commit a new chapter", [commit(chapter) for chapter in range(size - RUNS + 1, size + 1)]
    yield "revise chapter 3", [commit(3, draft) for draft in range(1, RUNS + 1)]
    for query in (
        "index get-core-entities",
        "index recent-appearances --limit 20",
        "index get-aliases --entity e7",
        f"index get-by-alias --alias {name(7)}",
        "index get-state --entity e0 --at 200",
        "index open-loops",
        "index search --query 没有这个词",
        f"packet --chapter {size}",
        "brief",
    ):
        yield query.partition(" --")[0], [timed(root, *query.split()) for _ in range(RUNS)]
    for whole in ("preflight", "continuity", "projections retry"):
        yield whole, [timed(root, *whole.split())]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        book, written = Path(folder), 0
        (book / "正文").mkdir()
        home.create(book)
        for chapters in sorted(map(int, sys.argv[1:] or (300, 3_000))):
            grow(book, written + 1, chapters - RUNS)
            for label, times in measure(book, written := chapters):
                wall, cpu = (round(statistics.median(column), 3) for column in zip(*times, strict=True))
                print(json.dumps({"chapters": chapters, "command": label, "seconds": wall, "cpu": cpu}), flush=True)
