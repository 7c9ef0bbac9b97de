"""All that the agent needs for one chapter: the part of the ledger that bears on it, its outline and its text."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from sqlite3 import Connection, Row

from chaiwen.evidence.wording import folded, pairs
from chaiwen.ledger import decisions, outline, threads
from chaiwen.ledger.home import worded
from chaiwen.ledger.prose import Prose
from chaiwen.ledger.queries import aliases_of, memories
from chaiwen.ledger.rows import OWNER, SPAN
from chaiwen.ledger.schema import CHARACTER
from chaiwen.ledger.state import held_by, leaves, name_of, nested, shown, standing, trait

ROOM = {"entities": 6_000, "threads": 2_400, "rules": 900, "relations": 700, "previous": 1_400, "settled": 400}
"""Characters for each part."""
_ENTITY, _VALUE, _ALIASES, _REGULARS = 700, 80, 8, 12
_TITLED = re.compile(
    r"(.)(?:掌柜|老板|师[傅兄弟姐妹叔伯]|长老|[帮宗门城家]主|掌门|大人|先生|姑娘|小姐|公子|夫人|前辈|将军|老师|医生|队长|总)"
    r"|[老小阿](.)"
)


def within(room: int, lines: Iterable[str]) -> list[str]:
    """The first lines that fit, each made a single line."""
    kept = []
    for line in (" ".join(line.split()) for line in lines):
        if (room := room - len(line) - 1) < 0:
            break
        kept.append(line)
    return kept


def named_in(db: Connection, text: str) -> dict[str, list[str]]:
    """The entities that the text names, with the names that it uses."""
    found: dict[str, list[str]] = {}
    spellings = f"{text}\n{folded(text)}"
    characters = set(spellings)
    for (alias,) in db.execute("SELECT DISTINCT alias FROM aliases ORDER BY alias").fetchall():
        if characters.issuperset(alias) and alias in spellings:
            for (entity,) in db.execute("SELECT DISTINCT entity FROM aliases WHERE alias = ?", (alias,)):
                found.setdefault(entity, []).append(alias)
    return found


def _relevant(db: Connection, chapter: int, text: str) -> list[str]:
    """Most telling first. A person may go by 贺掌柜, 师父 or 他 alone, and a thing by its last word."""

    def ids(query: str, *values: object) -> list[str]:
        return [row[0] for row in db.execute(query, values)]

    named, heroes = named_in(db, text), ids("SELECT id FROM entities WHERE protagonist = 1")
    surnames = "".join(sorted({before or after for before, after in _TITLED.findall(text)}))
    latest, few = "SELECT id FROM entities WHERE first < ?", f"ORDER BY last DESC, id LIMIT {_REGULARS}"
    groups = (
        heroes,
        sorted(named, key=lambda entity: -sum(text.count(alias) * len(alias) for alias in named[entity])),
        ids("SELECT entity FROM traits WHERE chapter = ? AND entity NOT IN (SELECT entity FROM merged)", chapter),
        ids(f"{latest} AND type = ? AND instr(?, substr(name, 1, 1)) {few}", chapter, CHARACTER, surnames),
        [thing for hero in heroes for thing in held_by(db, hero, chapter)],
        ids("SELECT entity FROM appearances WHERE chapter = ? AND seen", chapter - 1),
        ids(f"{latest} AND type != ? AND instr(?, substr(name, -2)) {few}", chapter, CHARACTER, text),
        ids(f"{latest} ORDER BY total DESC, id LIMIT {_REGULARS}", chapter),
    )
    return [entity for entity in dict.fromkeys(e for group in groups for e in group) if trait(db, entity, "name")]


def _entity(db: Connection, entity: str, chapter: int, text: str) -> str:
    """If its fields do not all fit, those that the chapter touches on come first, then the newest."""
    name, changes = name_of(db, entity, chapter), standing(db, entity, chapter * SPAN)
    aliases = sorted(set(aliases_of(db, entity)) - {name}, key=lambda alias: (alias not in text, alias))[:_ALIASES]
    age = {change["field"]: change["place"] for change in changes}
    fields = {key: worded(value) for key, value in leaves(nested(changes))}
    order = sorted(fields, key=lambda key: (not _touched(key, fields[key], text), -age.get(key, 0)))
    hero = bool(trait(db, entity, "protagonist", chapter))
    if OWNER in fields and trait(db, fields[OWNER], "name"):
        fields[OWNER] += f"（{name_of(db, fields[OWNER])}）"
    kept = within(_ENTITY * (1 + hero), (f"{key}={fields[key][:_VALUE]}" for key in order))
    kind = f"{trait(db, entity, 'type', chapter)}{'，主角' * hero}"
    about = str(trait(db, entity, "description", chapter) or "")[:_VALUE]
    return "|".join((entity, kind, "、".join([name, *aliases]), about, "；".join(sorted(kept))))


def _touched(field: str, value: str, text: str) -> bool:
    """The fields with English names are the usual ones, and always matter."""
    return field.isascii() or any(part in text for part in (*field.split("."), *pairs(f"{field} {value}")))


def _threads(db: Connection, chapter: int, known: set[str]) -> Iterator[str]:
    def weight(thread: Row) -> float:
        wanted = pairs(thread["content"])
        return float(
            len(wanted & known) / (len(wanted) + 2) + thread["urgency"] / 500 + 0.3 / (chapter - thread["chapter"])
        )

    for thread in sorted(threads.open_before(db, chapter), key=weight, reverse=True):
        yield f"{thread['subject']}|第{thread['planted']}章|{thread['content'][: 2 * _VALUE]}"


def _previous(db: Connection, chapter: int) -> Iterator[str]:
    """Later chapters rest on these ids and wordings, so a revision should change only what the author changed."""
    for row in db.execute("SELECT * FROM marks WHERE chapter = ? AND opens ORDER BY place", (chapter,)):
        yield f"{row['subject']}|{row['content'][:_VALUE]}"
    for row in db.execute("SELECT * FROM changes WHERE chapter = ? ORDER BY place", (chapter,)):
        yield f"{row['entity']}|{row['field']}={shown(db, row['field'], json.loads(row['new']))[:_VALUE]}"
    for row in db.execute("SELECT * FROM memories WHERE chapter = ? ORDER BY place", (chapter,)):
        other = f"{row['other']}|" if row["kind"] == "relationship" else ""
        yield f"{row['subject']}|{other}{row['content'][:_VALUE]}"


def _settled(root: Path, db: Connection, chapter: int, prose: Prose) -> Iterator[str]:
    """With a name settled, the facts about it can be recorded at last."""
    for one in decisions.inherited(root, chapter, prose):
        if one.get("undone"):
            continue
        if one["kind"] == decisions.WAIVER:
            yield f"大纲里的「{one['about']}」是有意不写的；如果仍然漏写，照抄这个写法"
        elif one["kind"] == decisions.NAME and one["about"] in prose.text:
            known = one["entity"] and trait(db, one["entity"], "name")
            other = {decisions.NEW: "是新角色", decisions.SKIP: "不必记"}.get(one["answer"], f"就是{one['answer']}")
            yield f"「{one['about']}」{'就是 ' + one['entity'] if known else other}，不再待定"


def entities_for(db: Connection, chapter: int, text: str) -> dict[str, str]:
    """The line of each entity that the packet shows."""
    relevant = _relevant(db, chapter, text)
    lines = within(ROOM["entities"], (_entity(db, entity, chapter, text) for entity in relevant))
    return dict(zip(relevant, lines, strict=False))


def _ledger(db: Connection, chapter: int, text: str) -> dict[str, list[str]]:
    entities, known = entities_for(db, chapter, text), pairs(text)
    rules = sorted(memories(db, "rule", chapter - 1), key=lambda rule: -len(pairs(rule["content"]) & known))
    ties = [
        tie for tie in memories(db, "relationship", chapter - 1) if {tie["subject"], tie["other"]} <= entities.keys()
    ]
    return {
        "实体（id|类型|名字和别名|介绍|状态）": list(entities.values()),
        "悬着的伏笔和承诺": within(ROOM["threads"], _threads(db, chapter, known)),
        "规则": within(ROOM["rules"], (f"{rule['subject']}|{rule['content'][: 2 * _VALUE]}" for rule in rules)),
        "关系": within(ROOM["relations"], (f"{t['subject']}|{t['other']}|{t['content'][:_VALUE]}" for t in ties)),
        "本章上一稿记过的（正文里还有的要再记一次，沿用 id、字段名和写法）": within(
            ROOM["previous"], _previous(db, chapter)
        ),
    }


def packet(root: Path, db: Connection, chapter: int, prose: Prose) -> str:
    sections = _ledger(db, chapter, prose.text)
    sections["作者已经定下的"] = within(ROOM["settled"], _settled(root, db, chapter, prose))
    ledger = [f"### {title}\n" + "\n".join(lines) for title, lines in sections.items() if lines]
    plan = outline.planned(root, chapter)
    numbered = (f"{number} {line.strip()}" for number, line in enumerate(prose.lines, 1) if line.strip())
    parts = [
        f"# 第{chapter}章",
        "## 账本\n" + ("\n\n".join(ledger) or "（还是空的）"),
        *([f"## 本章大纲\n{plan}"] if plan else []),
        "## 正文\n" + "\n".join(numbered),
    ]
    return "\n\n".join(parts)
