"""A made-up author's project, and artifacts for it."""

import json
import sqlite3
from contextlib import closing

from chaiwen.ledger import home
from chaiwen.ledger.committing import prepare, store
from chaiwen.ledger.index import INDEX, reading, updating
from chaiwen.ledger.prose import find_prose

PROSE = """邝青石进了渡口，他腰里别着断水刀。
蔺小满喊他邝木头，又喊了一声师父。
訾半仙说，练气之后是筑基，筑基之后是金丹。
井底那口钟是谁敲的，没有人知道。
"""
PEOPLE = {"kuang": "邝青石", "lin": "蔺小满", "zi": "訾半仙"}


def person(entity, name=None, **more):
    payload = {"name": name or PEOPLE[entity], **more.pop("payload", {})}
    return {"entity_id": entity, "action": "upsert", "entity_type": "角色", "payload": payload, **more}


def change(entity, field, old, new):
    return {"entity_id": entity, "field": field, "old": old, "new": new}


def event(kind, subject, **payload):
    return {"event_type": kind, "subject": subject, "payload": payload}


def obtains(owner, **more):
    return event("artifact_obtained", owner, artifact_id="dao", name="断水刀", owner=owner, **more)


def parts(chapter, events=(), changes=(), entities=(), present=(), seen=(), pending=(), missed=(), **more):
    extraction = {
        "accepted_events": [{"event_id": f"evt-{n}", "chapter": chapter, **one} for n, one in enumerate(events)],
        "state_deltas": list(changes),
        "entity_deltas": list(entities),
        "entities_appeared": list(seen),
        "scenes": [{"index": 1, "start_line": 1, "end_line": 4, "location": "渡口", "characters": list(present)}],
        "summary_text": f"第{chapter}章的摘要",
    }
    nodes = {"planned_nodes": list(missed), "covered_nodes": [], "missed_nodes": list(missed), "extra_nodes": []}
    return {
        "extraction_result": extraction | more,
        "fulfillment_result": nodes,
        "disambiguation_result": {"pending": [{"mention": mention} for mention in pending]},
    }


CAST = [person("kuang", is_protagonist=True), person("lin"), person("zi")]


class Project:
    def __init__(self, root, run=None):
        self.root, self._run = root, run
        (root / "正文").mkdir(parents=True, exist_ok=True)
        home.create(root)

    def write(self, chapter, text=PROSE):
        path = self.root / "正文" / f"第{chapter:04}章-渡口.md"
        path.write_bytes(text.encode("utf-8"))
        return path

    def put(self, artifacts, folder=home.ARTIFACTS):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        for name, value in artifacts.items():
            (self.root / folder / f"{name}.json").write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")

    def store(self, chapter, artifacts):
        self.write(chapter)
        with updating(self.root) as db:
            return store(self.root, db, prepare(self.root, db, chapter, find_prose(self.root, chapter), artifacts))

    def __call__(self, *args, status=0):
        """The data or the error that a command prints, or its page."""
        code, printed = self._run("--project-root", self.root, *args)
        assert code == status, printed[:2000]
        if not printed.startswith("{"):
            return printed
        answer = json.loads(printed.splitlines()[0])
        assert answer["status"] == ("error" if status else "success")
        return answer["error" if status else "data"]

    def commit(self, chapter, status=0, **content):
        self.write(chapter)
        self.put(parts(chapter, **content))
        return self("chapter-commit", "--chapter", chapter, status=status)

    def state(self, entity, *options):
        return self("index", "get-state", "--entity", entity, *options)

    def projections(self, ignore=()):
        """Every row and every file."""
        with reading(self.root), closing(sqlite3.connect(self.root / INDEX)) as db:
            db.set_authorizer(lambda _, *column: sqlite3.SQLITE_IGNORE if column[:2] in ignore else sqlite3.SQLITE_OK)
            tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            found = {table: sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in tables}
        files = (path for path in (self.root / home.PROJECTIONS).rglob("*") if path.suffix in (".md", ".json"))
        return found | {path.name: path.read_text("utf-8") for path in files}


def cited(findings):
    return [(finding["kind"], finding["chapter"], finding["other_chapter"]) for finding in findings]
