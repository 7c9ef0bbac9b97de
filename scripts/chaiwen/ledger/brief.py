"""One page to read before writing a chapter: where things stand, and what the reader is owed."""

import json
from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection, Row

from chaiwen.ledger import outline, revisions, threads
from chaiwen.ledger.home import LAST_CHAPTER
from chaiwen.ledger.packet import named_in, within
from chaiwen.ledger.rows import SPAN
from chaiwen.ledger.schema import CHARACTER
from chaiwen.ledger.state import held_by, leaves, name_of, nested, overlap, shown, standing, trait
from chaiwen.ledger.values import death

_PEOPLE, _RECENT, _PERSON, _VALUE, _THREADS = 10, 3, 110, 40, 10
_PLACE, _ALWAYS = ("location", "location.current"), ("realm", "power.realm", "status")
_LABELS = {"realm": "境界", "identity": "身份", "condition": "身体", "age": "年龄", "status": "生死"}


def brief(root: Path, db: Connection, chapter: int | None) -> str:
    """By default for the chapter after the last one committed."""
    query = "SELECT chapter, synopsis FROM chapters WHERE chapter < ? ORDER BY chapter DESC"
    if not (previous := db.execute(query, (LAST_CHAPTER + 1 if chapter is None else chapter,)).fetchone()):
        return "此前还没有入账的章节。"
    last, told = previous["chapter"], json.loads(previous["synopsis"])
    chapter = last + 1 if chapter is None else chapter
    setting = "，".join(filter(None, (told["time"], told["location"])))
    sections = {
        f"第{last}章写到": [setting, told["summary"], told["handoff"] and f"承接：{told['handoff']}"],
        "人物": [_person(db, person, chapter) for person in _people(root, db, chapter, last)],
        "欠读者的": list(_owed(db, chapter)),
        "注意": [finding.message for finding in revisions.edited(root, db, last - _RECENT + 1, last)],
    }
    parts = [f"# 写第{chapter}章之前"]
    for title, lines in sections.items():
        if kept := [f"- {' '.join(line.split())[:400]}" for line in lines if line]:
            parts.append("\n".join([f"## {title}", *kept]))
    return "\n\n".join(parts)


def _people(root: Path, db: Connection, chapter: int, last: int) -> list[str]:
    """The protagonist, those whom the outline names, then the most recently on stage."""
    heroes = db.execute("SELECT id FROM entities WHERE protagonist = 1").fetchall()
    recent = db.execute(
        "SELECT entity FROM appearances JOIN entities ON id = entity WHERE chapter BETWEEN ? AND ? AND seen "
        "ORDER BY chapter DESC, acts_at IS NULL, total DESC, id",
        (last - _RECENT + 1, last),
    )
    everyone = [*(row[0] for row in heroes), *named_in(db, outline.planned(root, chapter)), *(row[0] for row in recent)]
    return [entity for entity in dict.fromkeys(everyone) if trait(db, entity, "type") == CHARACTER][:_PEOPLE]


def _person(db: Connection, entity: str, chapter: int) -> str:
    name, changes = name_of(db, entity, chapter), standing(db, entity, chapter * SPAN)
    if end := death(changes):
        return f"{name}：已死（第{end['chapter']}章）"
    query = "SELECT chapter, location FROM appearances WHERE entity = ? AND chapter < ? AND location IS NOT NULL"
    staged = db.execute(f"{query} ORDER BY chapter DESC", (entity, chapter)).fetchone()
    places, facts = [tuple(staged)] if staged else [], []
    for field, value in leaves(nested(changes)):
        since = max(change["chapter"] for change in changes if overlap(change["field"], field))
        if field in _PLACE:
            places.insert(0, (since, shown(db, field, value)))
        else:
            said = f"{_LABELS.get(field, field)} {shown(db, field, value)[:_VALUE]}"
            facts.append(
                (field not in _ALWAYS, -since, said + (_dated(since, chapter) if field == "condition" else ""))
            )
    since, place = max(places, key=lambda place: place[0], default=(0, ""))
    where = [f"位置 {place[:_VALUE]}{_dated(since, chapter)}"] if place else []
    room = _PERSON * (2 if trait(db, entity, "protagonist") else 1)
    lines = within(room, [*where, *(fact[-1] for fact in sorted(facts))])
    if things := [name_of(db, thing, chapter) for thing in held_by(db, entity, chapter)]:
        lines.append(f"持有 {'、'.join(things)}")
    return f"{name}：{'；'.join(lines)}" if lines else ""


def _dated(since: int, chapter: int) -> str:
    return f"（第{since}章）" if since < chapter - 1 else ""


def _owed(db: Connection, chapter: int) -> Iterator[str]:
    def pressing(thread: Row) -> tuple[int, int]:
        """Nearest to its due chapter first, on either side, so that long-abandoned loops do not fill the page."""
        return LAST_CHAPTER if thread["due"] is None else abs(thread["due"] - chapter), thread["place"]

    owed = sorted(threads.open_before(db, chapter), key=pressing)
    for thread in owed[:_THREADS]:
        late = "，已逾期" if thread["due"] is not None and thread["due"] < chapter else ""
        kind = "承诺" if thread["kind"] == "promise" else "伏笔"
        yield f"{kind}：{thread['content'][:80]}（第{thread['planted']}章{late}）"
    if owed[_THREADS:]:
        yield f"另有 {len(owed) - _THREADS} 条，见 index open-loops。"
