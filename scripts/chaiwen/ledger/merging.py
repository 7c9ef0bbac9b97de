"""Entities that are one. The commits stay as they were, and their rows are changed on the way into the index."""

import json
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import commits
from chaiwen.ledger.home import Json, dumps
from chaiwen.ledger.rows import OWNER, Row


def stored(root: Path, names: list[str]) -> Json:
    """For each entity that was merged away, its `name` and the entity it went `into`. `names` is a listing."""
    records = commits.merges(names)
    merged: Json = commits.read(root, records[-1])["merged"] if records else {}
    return merged


def targets(merged: Json) -> dict[str, str]:
    """Where each has ended up, since the entity it went into may have gone into a third."""

    def end(entity: str) -> str:
        return end(merged[entity]["into"]) if entity in merged else entity

    return {entity: end(entity) for entity in merged}


def projected(db: Connection) -> dict[str, str]:
    return dict(db.execute("SELECT entity, target FROM merged"))


def applied(tables: dict[str, list[Row]], into: dict[str, str]) -> dict[str, list[Row]]:
    """A chapter's rows under the ids that are kept. Those keep their own name and type, and gain the other's names.

    The other's traits stay under its own id, so that a revision still introduces it in case the merge is undone.
    """

    def one(entity: str) -> str:
        return into.get(entity, entity)

    def value(field: str, said: str) -> str:
        return dumps(one(owner)) if field == OWNER and isinstance(owner := json.loads(said), str) else said

    heroes = [(at, one(e), trait, said) for at, e, trait, said in tables["traits"] if trait == "protagonist" and said]
    appearances: dict[str, Row] = {}
    for chapter, entity, *found in tables["appearances"]:
        before = appearances.get(one(entity), found)[-len(found) :]
        both = (first if second is None else first or second for first, second in zip(before, found, strict=True))
        appearances[one(entity)] = (chapter, one(entity), *both)
    return tables | {
        "traits": [*tables["traits"], *heroes],
        "aliases": [(chapter, alias, one(entity)) for chapter, alias, entity in tables["aliases"]],
        "appearances": list(appearances.values()),
        "changes": [
            (*at, one(entity), field, value(field, old), value(field, new), line)
            for *at, entity, field, old, new, line in tables["changes"]
        ],
        "marks": [
            (chapter, place, one(subject) if shared else subject, *about, shared, line)
            for chapter, place, subject, *about, shared, line in tables["marks"]
        ],
        "memories": [
            (*at, kind, *(map(one, (subject, other)) if kind == "relationship" else (subject, other)), content, line)
            for *at, kind, subject, other, content, line in tables["memories"]
            if kind != "relationship" or subject == other or one(subject) != one(other)
        ],
    }
