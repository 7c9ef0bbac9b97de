"""Writes the three artifacts out of a draft. Ids of events, types, mentions and scene borders are filled in here."""

import re
from itertools import count
from sqlite3 import Connection

from chaiwen.evidence.wording import pairs
from chaiwen.ledger import threads
from chaiwen.ledger.artifacts import refuse
from chaiwen.ledger.draft import NAME, VERDICTS, Entry, read_draft
from chaiwen.ledger.home import Json
from chaiwen.ledger.packet import entities_for, named_in
from chaiwen.ledger.prose import Prose
from chaiwen.ledger.references import Cast, introduction, references
from chaiwen.ledger.rows import OWNER, SPAN
from chaiwen.ledger.schema import CHARACTER, DISAMBIGUATION, DOUBTFUL, EXTRACTION, FULFILLMENT, ITEM, SCHEMAS
from chaiwen.ledger.state import leaves, nested, standing
from chaiwen.ledger.values import is_nothing

_TOLD = {"规则": "world_rule_revealed", "破例": "world_rule_broken", "埋": "open_loop_created", "诺": "promise_created"}
_RESTATED = 0.3
"""A thread is said again if so many of the pairs of characters are the same."""
_TOP_LEVEL = {"时间": "time", "摘要": "summary_text", "承接": "handoff"}


def expand(db: Connection, chapter: int, prose: Prose, draft: str) -> dict[str, Json]:
    expansion = _Expansion(db, chapter, prose)
    for entry in sorted(read_draft(draft), key=lambda entry: (entry.tag != "新", entry.tag == "收")):
        expansion.add(entry)
    return expansion.finished()


def _words(cell: str) -> list[str]:
    return [word for word in re.split(r"[\s,，、/]+", cell) if word and word != "无"]


class _Expansion:
    def __init__(self, db: Connection, chapter: int, prose: Prose) -> None:
        self._db, self._chapter, self._prose, self._cast = db, chapter, prose, Cast(db)
        self._out: Json = {key: [] for schema in SCHEMAS.values() for key in schema["required"]}
        self._top: Json = {"chapter": chapter, "prose_hash": prose.hash}
        self._renamed: dict[str, str] = {}
        self._open = {thread["subject"]: dict(thread) for thread in threads.open_before(db, chapter)}
        self._shown = entities_for(db, chapter, prose.text)
        self._faults: list[str] = []

    def add(self, entry: Entry) -> None:
        said, out = entry.columns, self._out
        match entry.tag:
            case "新":
                self._introduce(said)
            case "主角":
                hero = {
                    "entity_id": (entity := self._id(entry)),
                    "action": "upsert",
                    "entity_type": self._cast.type(entity),
                }
                out["entity_deltas"].append(hero | {"is_protagonist": True, "payload": {}})
            case "称呼" if float(said["confidence"]) < DOUBTFUL:
                out["pending"].append({"mention": said["mention"], "candidates": [self._id(entry)]})
            case "称呼":
                self._appears(self._id(entry), [said["mention"]], float(said["confidence"]))
            case "待定":
                out["pending"].append(said | {"line": int(said["line"]), "candidates": _words(said["candidates"])})
            case "场景":
                present = [self._cast.meant_by(self._renamed.get(w, w)) or w for w in _words(said["present"])]
                scene = {"start_line": int(said["line"]), "location": said["place"], "summary": said["summary"]}
                out["scenes"].append(scene | {"characters": present})
            case "变" | "升":
                self._change(entry, said["field"], said["old"] or None, said["new"])
            case "得":
                self._obtain(entry)
            case "关系":
                payload = {"to_entity": self._id(entry, "other"), "relationship_type": said["relation"]}
                self._event(entry, "relationship_changed", self._id(entry), payload)
            case "规则" | "破例":
                self._event(entry, _TOLD[entry.tag], said["id"], {"rule_content": said["content"]})
            case "埋" | "诺":
                self._plant(entry)
            case "收":
                if not (thread := self._open.pop(said["id"], {})):
                    self._faults.append(
                        entry.fault("收的不是悬着的伏笔或承诺。请用账本里的 id，账本里没有就删掉这一行")
                    )
                closing = threads.closing_of(thread.get("kind", ""))
                self._event(entry, closing, said["id"], {"content": said["content"]})
            case "大纲":
                out[VERDICTS[said["verdict"]]].append(said["node"])
                out["planned_nodes"] += [said["node"]] if said["verdict"] != "多出" else []
            case "钩子":
                self._top |= {"hook_type": said["type"], "hook_strength": said["strength"]}
            case tag:
                self._top[_TOP_LEVEL[tag]] = said["text"]

    def _introduce(self, said: dict[str, str]) -> None:
        """The agent sees only part of the ledger. It may pick an id that is taken, or bring an old name in again."""
        entity, name = said["id"], said["name"]
        same = self._cast.meant_by(name)
        if (
            same
            and same not in self._shown
            and same not in self._cast.types
            and self._cast.type(same) in (None, said["type"])
        ):
            entity = entity if entity in self._shown else same
        elif self._cast.name(entity) and name not in self._cast.words_for(entity) and entity not in self._shown:
            entity = next(free for n in count(2) if not self._cast.name(free := f"{said['id']}_{n}"))
        self._renamed[said["id"]] = entity
        delta = self._cast.introduce(entity, said["type"], name)
        delta["payload"] |= {"description": said["about"]} if said["about"] else {}
        self._out["entity_deltas"].append(delta)

    def _id(self, entry: Entry, column: str = "id") -> str:
        word = entry.columns[column]
        if not (entity := self._cast.meant_by(self._renamed.get(word, word))):
            self._faults.append(entry.fault(f"里的 {word} 不在账本里，要先写一条「新」"))
        return entity or word

    def _event(self, entry: Entry, kind: str, subject: str, payload: Json) -> None:
        events = self._out["accepted_events"]
        head = {"event_id": f"evt-ch{self._chapter}-{len(events) + 1:03}", "chapter": self._chapter, "event_type": kind}
        events.append(head | {"subject": subject, "payload": payload, "line": int(entry.columns["line"]) or 1})

    def _change(self, entry: Entry, field: str, old: str | None, new: str) -> None:
        entity = self._id(entry)
        held = leaves(nested(standing(self._db, entity, self._chapter * SPAN)))
        if any(field.startswith(f"{other}.") for other, _ in held):  # Nesting it there would wipe out that value.
            field = field.replace(".", "·")
        change = {"field": field, "old": old, "new": new}
        self._out["state_deltas"].append({"entity_id": entity, **change, "line": int(entry.columns["line"]) or 1})
        if self._cast.type(entity) == CHARACTER:
            self._event(entry, "power_breakthrough" if entry.tag == "升" else "character_state_changed", entity, change)

    def _obtain(self, entry: Entry) -> None:
        thing, owner, giver = self._id(entry), self._id(entry, "owner"), entry.columns["giver"]
        giver = "" if is_nothing(giver) else self._renamed.get(giver, giver)
        if self._cast.type(thing) == ITEM:
            payload = {"artifact_id": thing, "name": self._cast.name(thing), "owner": owner}
            self._event(entry, "artifact_obtained", owner, payload | ({"from_owner": giver} if giver else {}))
        else:
            self._change(entry, OWNER, giver or None, owner)

    def _plant(self, entry: Entry) -> None:
        """Under the id of an open thread about something else, a new one would be lost."""
        subject, content = entry.columns["id"], entry.columns["content"]
        held = self._open.get(subject, {}).get("content", content)
        if held != content and len(pairs(held) & pairs(content)) < _RESTATED * len(pairs(content)):
            subject = next(free for n in count(2) if (free := f"{subject}_{n}") not in self._open)
        self._open[subject] = {"kind": "promise" if entry.tag == "诺" else "loop", "content": content}
        self._event(entry, _TOLD[entry.tag], subject, {"content": content, "urgency": int(entry.columns["urgency"])})

    def _appears(self, entity: str, mentions: list[str], confidence: float) -> None:
        seen = {"id": entity, "type": self._cast.type(entity), "mentions": mentions, "confidence": confidence}
        self._out["entities_appeared"].append(seen)

    def _still_introduced(self) -> list[Json]:
        """The packet shows whom this chapter's last draft named or made the hero, so the agent leaves that out."""
        query = "SELECT entity, trait, value FROM traits WHERE chapter = ? AND trait IN ('name', 'protagonist')"
        given = self._db.execute(query, (self._chapter,)).fetchall()
        names = {entity: self._cast.name(entity) for entity, trait, value in given if trait != "name" and value}
        names |= {entity: value for entity, trait, value in given if trait == "name"}
        kept = [entity for entity, name in names.items() if name and name in self._prose.text]
        return [introduction(self._db, entity, self._chapter) for entity in kept]

    def finished(self) -> dict[str, Json]:
        if self._faults:
            refuse(NAME, self._faults)
        out, text = self._out, self._prose.text
        out["scenes"].sort(key=lambda scene: scene["start_line"])
        ends = [*(scene["start_line"] - 1 for scene in out["scenes"][1:]), len(self._prose.lines)]
        for index, (scene, end) in enumerate(zip(out["scenes"], ends, strict=False)):
            out["scenes"][index] = {"index": index + 1, **scene, "end_line": max(end, scene["start_line"])}
        things = [entity for entity in named_in(self._db, text) if self._cast.type(entity) != CHARACTER]
        present = [entity for scene in out["scenes"] for entity in scene["characters"] if self._cast.name(entity)]
        used = [item[key] for _, item, key in references(out) if key != "id"]
        for entity in dict.fromkeys([*present, *self._cast.introduced, *things, *used]):
            if (mentions := [word for word in self._cast.words_for(entity) if word in text]) or entity in present:
                self._appears(entity, mentions, 1.0)
        out["entity_deltas"][:0] = self._still_introduced()
        parts = {name: {key: out[key] for key in SCHEMAS[name]["required"]} for name in (FULFILLMENT, DISAMBIGUATION)}
        return parts | {EXTRACTION: {key: out[key] for key in SCHEMAS[EXTRACTION]["required"]} | self._top}
