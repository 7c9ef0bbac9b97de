"""Brings the projections up to the commits, touching only the chapters whose accepted revision has changed."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from chaiwen.ledger import commits, merging, pages, threads
from chaiwen.ledger.home import LAST_CHAPTER, PROJECTIONS, dumps
from chaiwen.ledger.index import STATE, SUMMARIES, VERSION, signature
from chaiwen.ledger.rows import BY_CHAPTER, OWNER, Row, rows_of
from chaiwen.ledger.state import nested, standing, trait

_SIDES = ("old", "new")
_KEYED = {table: columns for table, columns in BY_CHAPTER.items() if "INTEGER PRIMARY KEY" not in columns}
_TABLES = (
    "TABLE held (version, signature)",
    "TABLE merged (entity PRIMARY KEY, target)",
    *(f"TABLE {table} ({columns}){' WITHOUT ROWID' * (table in _KEYED)}" for table, columns in BY_CHAPTER.items()),
    *(f"INDEX {table}_by_chapter ON {table} (chapter)" for table in _KEYED),
    "INDEX chapters_by_name ON chapters (name)",
    *(f"INDEX owners_{side} ON changes ({side}, chapter) WHERE field = '{OWNER}'" for side in _SIDES),
    "INDEX aliases_by_entity ON aliases (entity)",
    "TABLE entities (id PRIMARY KEY, name, type, tier, protagonist, description, first, last, total, state)",
    "INDEX entities_by_total ON entities (total DESC, id)",
    "INDEX entities_by_last ON entities (last DESC, total DESC, id)",
    "INDEX entities_by_tier ON entities (tier)",
    "INDEX entities_by_role ON entities (protagonist)",
    "TABLE threads (subject, place, chapter, kind, content, urgency, planted, due, closed, line, "
    "PRIMARY KEY (subject, place)) WITHOUT ROWID",
    "INDEX threads_by_end ON threads (closed, due)",
)


@dataclass
class _Touched:
    entities: set[str] = field(default_factory=set)
    subjects: set[str] = field(default_factory=set)
    pages: set[int] = field(default_factory=set)

    def note(self, db: Connection, chapter: int) -> None:
        self.entities.update(_column(db, "SELECT entity FROM appearances WHERE chapter = ?", chapter))
        self.subjects.update(_column(db, "SELECT subject FROM marks WHERE chapter = ?", chapter))
        self.pages.add(chapter)


def _column(db: Connection, query: str, *values: object) -> list[Any]:
    return [row[0] for row in db.execute(query, values)]


def clear(root: Path) -> None:
    if (root / PROJECTIONS).exists():
        (root / STATE).unlink(missing_ok=True)  # Without it, a half-cleared folder counts as no projections.
        shutil.rmtree(root / PROJECTIONS)
    (root / SUMMARIES).mkdir(parents=True)


def project(root: Path, db: Connection, again: Iterable[int] = ()) -> None:
    """One transaction, with the files written before it ends: if it is cut short, the next call does it all again."""
    names, again = commits.listing(root), set(again)
    with db:
        db.execute("BEGIN IMMEDIATE")
        if not _column(db, "SELECT name FROM sqlite_master WHERE name = 'held'"):
            for definition in _TABLES:
                db.execute(f"CREATE {definition}")
        elif not again and _column(db, "SELECT signature FROM held") == [signature(names)]:
            return
        if (into := merging.targets(merging.stored(root, names))) != merging.projected(db):
            again.update(_column(db, "SELECT chapter FROM chapters"))
            db.execute("DELETE FROM merged")
            db.executemany("INSERT INTO merged VALUES (?, ?)", into.items())
        held = set(_column(db, "SELECT name FROM chapters"))
        stale = again | {int(name[:6]) for name in held.difference(names)}
        stale |= commits.chapters_of(set(names) - held)
        touched = _Touched()
        for chapter in sorted(stale):
            name = commits.standing(commits.revisions(names, chapter))
            if name not in held or chapter in again:
                tables = merging.applied(rows_of(name, commits.read(root, name)), into) if name else {}
                _replace(db, chapter, tables, touched)
        for entity in touched.entities:
            _refresh(db, entity)
        for subject in touched.subjects:
            threads.refresh(db, subject)
            touched.pages.update(_column(db, "SELECT chapter FROM marks WHERE subject = ?1 AND content = ?1", subject))
        pages.write(root, db, touched.pages)
        db.execute("DELETE FROM held")
        db.execute("INSERT INTO held VALUES (?, ?)", (VERSION, signature(names)))


def _replace(db: Connection, chapter: int, tables: dict[str, list[Row]], touched: _Touched) -> None:
    described = {*_column(db, "SELECT entity FROM traits WHERE chapter = ?", chapter)}
    described.update(row[1] for row in tables.get("traits", ()))
    before = {(entity, name): trait(db, entity, name, chapter) for entity in described for name in ("name", "type")}
    touched.note(db, chapter)
    for table in BY_CHAPTER:
        db.execute(f"DELETE FROM {table} WHERE chapter = ?", (chapter,))
        if rows := tables.get(table):
            db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    touched.note(db, chapter)
    for (entity, name), value in before.items():
        if trait(db, entity, name, chapter) != value:
            touched.pages.update(_pages_showing(db, entity, name, chapter))


def _pages_showing(db: Connection, entity: str, name: str, chapter: int) -> list[int]:
    """The summaries that show this trait of the entity as it stands in this chapter."""
    query = "SELECT {} FROM traits WHERE entity = ? AND trait = ? AND chapter {} ?"
    (earlier,) = _column(db, query.format("max(chapter)", "<"), entity, name, chapter)
    (later,) = _column(db, query.format("min(chapter)", ">"), entity, name, chapter)
    span = 0 if earlier is None else chapter, LAST_CHAPTER if later is None else later
    sources = "appearances WHERE entity = ?3", *(f"changes WHERE field = '{OWNER}' AND {side} = ?4" for side in _SIDES)
    query = " UNION ".join(f"SELECT chapter FROM {source} AND chapter BETWEEN ?1 AND ?2" for source in sources)
    return _column(db, query, *span, entity, dumps(entity))


def _refresh(db: Connection, entity: str) -> None:
    db.execute("DELETE FROM entities WHERE id = ?", (entity,))
    first, last, total = db.execute(
        "SELECT min(chapter), coalesce(max(CASE WHEN seen THEN chapter END), max(chapter)), sum(seen) "
        "FROM appearances WHERE entity = ?",
        (entity,),
    ).fetchone()
    if first is not None:
        traits = [trait(db, entity, name) for name in ("name", "type", "tier", "protagonist", "description")]
        row = entity, *traits, first, last, total, dumps(nested(standing(db, entity)))
        db.execute(f"INSERT INTO entities VALUES ({', '.join('?' * len(row))})", row)
