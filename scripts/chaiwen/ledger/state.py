"""An entity as of any point in the book, in time that does not grow with the book."""

import json
from collections.abc import Iterable, Iterator
from sqlite3 import Connection, Row
from typing import Any

from chaiwen.ledger.home import LAST_CHAPTER, Json, dumps
from chaiwen.ledger.rows import OWNER, SPAN

END = (LAST_CHAPTER + 1) * SPAN

# Hops from field to field along the primary key, and so never reads a value that a later one replaced.
_STANDING = """
WITH RECURSIVE fields(field) AS (
    SELECT min(field) FROM changes WHERE entity = :entity
    UNION ALL
    SELECT (SELECT min(field) FROM changes WHERE entity = :entity AND field > fields.field)
    FROM fields WHERE field IS NOT NULL)
SELECT changes.* FROM fields CROSS JOIN changes
WHERE entity = :entity AND changes.field = fields.field AND place = (
    SELECT max(place) FROM changes WHERE entity = :entity AND field = fields.field AND place < :before)
ORDER BY place
"""


def standing(db: Connection, entity: str, before: int = END) -> list[Row]:
    """The last change of each field, oldest first."""
    return db.execute(_STANDING, {"entity": entity, "before": before}).fetchall()


def nested(changes: Iterable[Row]) -> Json:
    state: Json = {}
    for change in changes:
        *path, last = change["field"].split(".")
        level = state
        for step in path:
            if not isinstance(level.get(step), dict):
                level[step] = {}
            level = level[step]
        level[last] = json.loads(change["new"])
    return state


def leaves(state: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in state.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, value


def overlap(one: str, other: str) -> bool:
    """Whether two fields are the same, or one holds the other."""
    return f"{one}.".startswith(f"{other}.") or f"{other}.".startswith(f"{one}.")


def trait(db: Connection, entity: str, name: str, chapter: int = LAST_CHAPTER) -> Any:
    """As last given up to this chapter, or else as first given after it."""
    query = "SELECT value FROM traits WHERE entity = ? AND trait = ? AND chapter {} LIMIT 1"
    for side in ("<= ? ORDER BY chapter DESC", "> ? ORDER BY chapter"):
        if row := db.execute(query.format(side), (entity, name, chapter)).fetchone():
            return row[0]
    return None


def held_by(db: Connection, entity: str, chapter: int) -> list[str]:
    """The few things that it came by last, and still has as this chapter begins."""
    query = (
        f"SELECT entity FROM changes AS got WHERE field = '{OWNER}' AND new = ? AND chapter < ? "
        "AND place = (SELECT max(place) FROM changes WHERE entity = got.entity AND field = got.field AND place < ?) "
        "ORDER BY chapter DESC LIMIT 5"
    )
    return [row[0] for row in db.execute(query, (dumps(entity), chapter, chapter * SPAN))]


def name_of(db: Connection, entity: str, chapter: int = LAST_CHAPTER) -> str:
    return str(trait(db, entity, "name", chapter) or entity)


def shown(db: Connection, field: str, value: Any, chapter: int = LAST_CHAPTER) -> str:
    """A value as the author would read it, on one line."""
    if not isinstance(value, str):
        return dumps(value)
    return " ".join((name_of(db, value, chapter) if field == OWNER else value).split())
