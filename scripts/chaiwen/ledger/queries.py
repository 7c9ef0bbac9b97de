"""What `index` answers. This is on the path of every query, so it imports next to nothing."""

import json
from sqlite3 import Connection, Row

from chaiwen.ledger import merging, threads
from chaiwen.ledger.home import LAST_CHAPTER, Json, Refusal
from chaiwen.ledger.rows import SPAN
from chaiwen.ledger.schema import TIERS
from chaiwen.ledger.state import nested, standing

_CORE, _MAJOR = 10, 40
"""Without a tier of their own, the entities that appear most are core, and the next are important."""
_EXCERPT, _LINES = 120, 3


def _ranks(db: Connection) -> dict[str, str]:
    rows = db.execute("SELECT id, total FROM entities WHERE total > 1 ORDER BY total DESC, id LIMIT ?", (_MAJOR,))
    return {entity: TIERS[0 if rank < _CORE and total > 2 else 1] for rank, (entity, total) in enumerate(rows)}


def _described(row: Row, ranks: dict[str, str]) -> Json:
    ranked = ranks.get(row["id"], TIERS[2 if row["total"] > 1 else 3])
    return {
        "id": row["id"],
        "type": row["type"],
        "canonical_name": row["name"] or row["id"],
        "tier": TIERS[0] if row["protagonist"] else row["tier"] or ranked,
        "current_json": json.loads(row["state"]),
        "first_appearance": row["first"],
        "last_appearance": row["last"],
        "is_protagonist": bool(row["protagonist"]),
    }


def core_entities(db: Connection, everyone: bool = False) -> list[Json]:
    ranks = _ranks(db)
    core = f"WHERE protagonist = 1 OR tier IN (?, ?) OR id IN ({', '.join('?' * len(ranks))})"
    rows = (
        db.execute("SELECT * FROM entities")
        if everyone
        else db.execute(f"SELECT * FROM entities {core}", (*TIERS[:2], *ranks))
    )
    found = [entity for row in rows if (entity := _described(row, ranks))["tier"] in TIERS[:2] or everyone]
    return sorted(
        found, key=lambda e: (not e["is_protagonist"], TIERS.index(e["tier"]), -e["last_appearance"], e["id"])
    )


def recent_appearances(db: Connection, limit: int) -> list[Json]:
    query = "SELECT id, last, total FROM entities WHERE +total ORDER BY last DESC, total DESC, id LIMIT ?"
    return [dict(zip(("entity_id", "last_chapter", "total"), row, strict=True)) for row in db.execute(query, (limit,))]


def known(db: Connection, entity: str) -> str:
    """The id under which the ledger keeps it."""
    entity = merging.projected(db).get(entity, entity)
    if not db.execute("SELECT 1 FROM entities WHERE id = ?", (entity,)).fetchone():
        raise Refusal("NOT_FOUND", f"账本里没有 id 为 {entity} 的实体。按名字查，请用 index get-by-alias。")
    return entity


def aliases_of(db: Connection, entity: str) -> list[str]:
    return [
        row[0] for row in db.execute("SELECT DISTINCT alias FROM aliases WHERE entity = ? ORDER BY alias", (entity,))
    ]


def by_alias(db: Connection, alias: str) -> list[Json]:
    query = "SELECT * FROM entities WHERE id IN (SELECT entity FROM aliases WHERE alias = ?) ORDER BY total DESC, id"
    if not (rows := db.execute(query, (alias.strip(),)).fetchall()):
        raise Refusal("NOT_FOUND", f"账本里没有叫「{alias}」的实体。")
    ranks = _ranks(db)
    return [_described(row, ranks) for row in rows]


def state_at(db: Connection, entity: str, chapter: int) -> Json:
    return nested(standing(db, known(db, entity), (chapter + 1) * SPAN))


def open_loops(db: Connection) -> list[Json]:
    names = {"id": "subject", "planted_chapter": "planted", "due_chapter": "due"}
    keys = "id", "kind", "content", "planted_chapter", "line", "urgency", "due_chapter"
    return [{key: thread[names.get(key, key)] for key in keys} for thread in threads.open_before(db)]


def memories(db: Connection, kind: str, chapter: int = LAST_CHAPTER) -> list[Row]:
    """The last word on each, newest first."""
    query = (
        "SELECT chapter, line, subject, other, content, max(place) AS place FROM memories "
        "WHERE kind = ? AND chapter <= ? GROUP BY subject, other ORDER BY place DESC"
    )
    return db.execute(query, (kind, chapter)).fetchall()


def memory(db: Connection, chapter: int) -> Json:
    """Nothing ages out: a rule of chapter 1 is there at chapter 3,000."""

    def entries(kind: str, **keys: str) -> list[Json]:
        keys = {"subject": "subject", **keys, "chapter": "chapter", "line": "line"}
        return [{key: row[column] for key, column in keys.items()} for row in reversed(memories(db, kind, chapter))]

    return {
        "rules": entries("rule", rule_content="content"),
        "broken_rules": entries("broken_rule", rule_content="content"),
        "relationships": entries("relationship", to_entity="other", relationship_type="content"),
    }


def search(db: Connection, words: list[str], limit: int) -> list[Json]:
    """The chapters that have all the words in their prose or summaries, newest first, each with its best lines."""
    wanted = " AND ".join(f"(instr(prose, ?{n}) OR instr(notes, ?{n}))" for n in range(2, len(words) + 2))
    found = []
    query = f"SELECT chapter, prose, notes FROM texts WHERE {wanted} ORDER BY chapter DESC LIMIT ?1"
    for chapter, prose, notes in db.execute(query, (limit, *words)):
        lines = [*enumerate(prose.split("\n"), 1), *((None, note) for note in notes.split("\n"))]
        hits = [(number, text, at) for number, text in lines if (at := [text.find(w) for w in words if w in text])]
        for number, text, at in sorted(hits, key=lambda hit: -len(hit[2]))[:_LINES]:
            start = max(0, min(at) - _EXCERPT // 3)
            found.append({"chapter": chapter, "line": number, "text": text[start : start + _EXCERPT].strip()})
    return found
