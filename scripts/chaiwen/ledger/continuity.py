"""Where a chapter disagrees with an earlier one. Findings are worked out from the index, never stored."""

import json
from collections.abc import Iterator
from sqlite3 import Connection, Row
from typing import Any, NamedTuple

from chaiwen.ledger.home import Json
from chaiwen.ledger.queries import aliases_of
from chaiwen.ledger.rows import OWNER, SPAN
from chaiwen.ledger.schema import ITEM
from chaiwen.ledger.state import name_of, nested, overlap, shown, standing, trait
from chaiwen.ledger.values import agree, death, is_nothing, is_unsaid, revives

_MOST_OVERDUE = 10
_QUOTE = 80


class Place(NamedTuple):
    chapter: int
    line: int | None = None

    def __str__(self) -> str:
        return f"第{self.chapter}章" + (f"第{self.line}行" if self.line else "")


class Finding(NamedTuple):
    kind: str
    subject: str
    here: Place
    there: Place
    message: str

    def cited(self, db: Connection) -> Json:
        places: Json = {}
        for prefix, (chapter, line) in (("", self.here), ("other_", self.there)):
            row = db.execute("SELECT prose FROM texts WHERE chapter = ?", (chapter,)).fetchone() if line else None
            quote = "".join(row[0].split("\n")[line - 1 : line]).strip()[:_QUOTE] if row and line else None
            places |= {f"{prefix}chapter": chapter, f"{prefix}line": line or None, f"{prefix}quote": quote}
        return {"kind": self.kind, "subject": self.subject, "message": self.message, **places}


def _place(row: Row) -> Place:
    return Place(row["chapter"], row["line"])


def findings_in(db: Connection, chapter: int) -> list[Finding]:
    changes = db.execute("SELECT * FROM changes WHERE chapter = ? ORDER BY place", (chapter,)).fetchall()
    return [
        *filter(None, (_mismatch(db, change) for change in changes)),
        *_dead_acting(db, chapter, {change["entity"] for change in changes if revives(change)}),
        *_loose_ends(db, chapter),
    ]


def _value_before(db: Connection, change: Row) -> tuple[Any, Row | None]:
    earlier = [c for c in standing(db, change["entity"], change["place"]) if overlap(c["field"], change["field"])]
    value: Any = nested(earlier)
    for step in change["field"].split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value, earlier[-1] if earlier else None


def _mismatch(db: Connection, change: Row) -> Finding | None:
    entity, field, old, new = change["entity"], change["field"], json.loads(change["old"]), json.loads(change["new"])
    owned = field == OWNER and trait(db, entity, "type") == ITEM
    if is_unsaid(old) and not owned:
        return None
    held, source = _value_before(db, change)
    if source is None or is_unsaid(held) or agree(held, old):
        return None
    name, here, there, before = name_of(db, entity), _place(change), _place(source), shown(db, field, held)
    if not owned:
        message = f"{name}的 {field}：{here}当它是「{shown(db, field, old)}」，{there}记的却是「{before}」。"
        return Finding("old_value", entity, here, there, message)
    if is_nothing(held) or held == new or (is_unsaid(old) and is_nothing(new)):
        return None
    if is_unsaid(old) and death(standing(db, str(held), change["place"])):
        return None
    holder = shown(db, field, new if is_nothing(old) else old)
    message = f"{name}有两个主人：{here}在{holder}手里，{there}却归{before}，其间没有记下转手。"
    return Finding("two_owners", entity, here, there, message)


def _dead_acting(db: Connection, chapter: int, revived: set[str]) -> Iterator[Finding]:
    query = "SELECT entity, acts_at FROM appearances WHERE chapter = ? AND acts_at IS NOT NULL ORDER BY entity"
    for entity, line in db.execute(query, (chapter,)).fetchall():
        if entity not in revived and (end := death(standing(db, entity, chapter * SPAN))):
            here, there = Place(chapter, line), _place(end)
            yield Finding(
                "dead_acts", entity, here, there, f"{name_of(db, entity)}在{here}出场，但{there}记着此人已死。"
            )


def _loose_ends(db: Connection, chapter: int) -> Iterator[Finding]:
    query = "SELECT * FROM threads WHERE closed = ? AND planted IS NULL ORDER BY place"
    for thread in db.execute(query, (chapter,)).fetchall():
        query = "SELECT * FROM marks WHERE subject = ? AND place < ? ORDER BY place DESC"
        last = db.execute(query, (thread["subject"], thread["place"])).fetchone()
        here, there = _place(thread), _place(last or thread)
        why = f"它在{there}已经了结过" if last and not (last["opens"] or last["shared"]) else "此前没有与它对应的伏笔"
        yield Finding("unplanted", thread["subject"], here, there, f"{here}回收了「{thread['content']}」，但{why}。")
    query = "SELECT entity FROM appearances WHERE chapter = ? ORDER BY entity"
    for (entity,) in db.execute(query, (chapter,)).fetchall():
        if not trait(db, entity, "name"):
            here, name = Place(chapter), "、".join(aliases_of(db, entity)[:3]) or entity
            advice = f"如果就是从这里出场，请运行 catch-up --from {chapter} --to {chapter} --again。"
            yield Finding("unintroduced", entity, here, here, f"{here}用到了{name}，但已经没有哪一章介绍它。{advice}")


def overdue(db: Connection, chapter: int, most: int = _MOST_OVERDUE) -> Iterator[Finding]:
    """Those still open, the latest to fall due first: the author has heard of the others before."""
    query = "SELECT * FROM threads WHERE closed IS NULL AND due < ?1 AND chapter < ?1 ORDER BY due DESC LIMIT ?2"
    for thread in db.execute(query, (chapter, most)).fetchall():
        there = _place(thread) if thread["planted"] == thread["chapter"] else Place(thread["planted"])
        message = f"「{thread['content']}」埋在{there}，最迟该在第{thread['due']}章交代，到第{chapter}章还悬着。"
        yield Finding("overdue", thread["subject"], Place(chapter), there, message)
