"""The projections that are files: a summary for each chapter, and the present state."""

import json
from collections.abc import Iterable
from pathlib import Path
from sqlite3 import Connection, Row

from chaiwen.ledger.home import FORMAT, Json, dumps
from chaiwen.ledger.index import STATE, SUMMARIES
from chaiwen.ledger.schema import CHARACTER
from chaiwen.ledger.state import name_of, shown, trait

# A closing event with no words of its own takes those of its thread.
_MARKS = """
SELECT opens, coalesce((
    SELECT content FROM threads
    WHERE NOT marks.opens AND marks.content = marks.subject AND subject = marks.subject AND closed = marks.chapter
    ORDER BY place), content)
FROM marks WHERE chapter = ? ORDER BY place
"""


def write(root: Path, db: Connection, chapters: Iterable[int]) -> None:
    for chapter in chapters:
        path = root / SUMMARIES / f"ch{chapter:04}.md"
        if row := db.execute("SELECT synopsis FROM chapters WHERE chapter = ?", (chapter,)).fetchone():
            path.write_bytes(_summary(db, chapter, json.loads(row[0])).encode("utf-8"))
        else:
            path.unlink(missing_ok=True)
    (root / STATE).write_bytes(json.dumps(_state(db), ensure_ascii=False, indent=1).encode("utf-8"))


def _state(db: Connection) -> Json:
    count, last = db.execute("SELECT (SELECT count(*) FROM chapters), (SELECT max(chapter) FROM chapters)").fetchone()
    hero = db.execute("SELECT * FROM entities WHERE protagonist = 1 ORDER BY last DESC, total DESC, id").fetchone()
    return {
        "format": FORMAT,
        "progress": {"current_chapter": last or 0, "chapters": count},
        "protagonist_state": json.loads(hero["state"]) | {"entity_id": hero["id"], "name": hero["name"]}
        if hero
        else {},
    }


def _change(db: Connection, change: Row) -> str:
    values = [json.loads(change["old"]), json.loads(change["new"])]
    steps = dict.fromkeys(shown(db, change["field"], v, change["chapter"]) for v in values[values[0] is None :])
    field = "" if change["field"] == "realm" else f"{change['field']} "
    return f"{name_of(db, change['entity'], change['chapter'])}: {field}{'→'.join(steps)}"


def _summary(db: Connection, chapter: int, told: Json) -> str:
    def rows(query: str) -> list[Row]:
        return db.execute(query, (chapter,)).fetchall()

    present = rows(
        "SELECT entity FROM appearances WHERE chapter = ? AND seen ORDER BY acts_at IS NULL, acts_at, entity"
    )
    front = {
        "time": told["time"],
        "location": told["location"],
        "characters": [name_of(db, e, chapter) for (e,) in present if trait(db, e, "type", chapter) == CHARACTER],
        "state_changes": [_change(db, row) for row in rows("SELECT * FROM changes WHERE chapter = ? ORDER BY place")],
        "hook_type": told["hook_type"],
        "hook_strength": told["hook_strength"],
    }
    marks = rows(_MARKS)
    lines = [
        "---",
        f"chapter: {chapter:04}",
        *(f"{key}: {dumps(value)}" for key, value in front.items()),
        "---",
        "## 剧情摘要",
        " ".join(told["summary"].split()),
        "## 伏笔",
        *(f"- [{'埋设' if opens else '回收'}] {' '.join(content.split())}" for opens, content in marks),
        "## 承接点",
        " ".join(told["handoff"].split()),
    ]
    return "\n".join(lines) + "\n"
