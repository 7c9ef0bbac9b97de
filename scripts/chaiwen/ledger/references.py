"""Holds an extraction to its chapter and to the entities that exist."""

from collections.abc import Iterator
from sqlite3 import Connection

from chaiwen.ledger import merging
from chaiwen.ledger.artifacts import refuse
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.queries import aliases_of
from chaiwen.ledger.rows import OWNER, SPAN
from chaiwen.ledger.schema import EXTRACTION, ITEM, THREAD_EVENTS
from chaiwen.ledger.state import leaves, nested, standing, trait


class Cast:
    """The ledger's entities, with those that one chapter introduces."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self.introduced: dict[str, str] = {}
        """Names, by id."""
        self.types: dict[str, str] = {}
        self._merged = merging.projected(db)

    def kept(self, entity: str) -> str:
        """An id that was merged away still stands for the entity that it went into."""
        return self._merged.get(entity, entity)

    def introduce(self, entity: str, kind: str, name: str) -> Json:
        """Gives the entity delta."""
        self.introduced[entity], self.types[entity] = name, kind
        return {"entity_id": entity, "action": "upsert", "entity_type": kind, "payload": {"name": name}}

    def name(self, entity: str) -> str | None:
        return self.introduced.get(entity) or trait(self._db, self.kept(entity), "name")

    def type(self, entity: str) -> str | None:
        return self.types.get(entity) or trait(self._db, self.kept(entity), "type")

    def words_for(self, entity: str) -> list[str]:
        known = aliases_of(self._db, self.kept(entity))
        return list(dict.fromkeys(filter(None, [self.introduced.get(entity), *known])))

    def called(self, word: str) -> set[str]:
        named = {entity for (entity,) in self._db.execute("SELECT entity FROM aliases WHERE alias = ?", (word,))}
        return named | {self.kept(entity) for entity, name in self.introduced.items() if name == word}

    def knows(self, word: str) -> bool:
        return bool(self.name(word) or self.called(word))

    def meant_by(self, word: str) -> str | None:
        """The entity with this id, or the only one with this name."""
        if self.name(word):
            return word
        return named.pop() if len(named := self.called(word)) == 1 else None

    def required(self, word: str) -> str:
        """For a word that the author typed."""
        if entity := self.meant_by(word):
            return entity
        if several := sorted(self.called(word)):
            raise Refusal("AMBIGUOUS", f"叫「{word}」的不止一个：{'、'.join(several)}。请写其中一个 id。")
        raise Refusal("NOT_FOUND", f"账本里没有「{word}」。请写实体的 id 或名字。")


def cast_of(db: Connection, extraction: Json) -> Cast:
    cast = Cast(db)
    for event in extraction["accepted_events"]:
        if event["event_type"] == "artifact_obtained":
            cast.introduced[event["payload"]["artifact_id"]] = event["payload"]["name"]
            cast.types[event["payload"]["artifact_id"]] = ITEM
    for delta in (*extraction.get("entities_new", ()), *extraction["entity_deltas"]):
        if "name" in delta["payload"]:
            cast.introduced[delta["entity_id"]] = delta["payload"]["name"]
        if "entity_type" in delta:
            cast.types[delta["entity_id"]] = delta["entity_type"]
    return cast


def references(extraction: Json) -> Iterator[tuple[str, Json, str]]:
    """Every place that must hold an entity's id: its path, its object and its key."""
    for array, key in (("state_deltas", "entity_id"), ("entities_appeared", "id")):
        yield from ((f"{array}[{n}].{key}", item, key) for n, item in enumerate(extraction[array]))
    for n, event in enumerate(extraction["accepted_events"]):
        if event["event_type"] not in THREAD_EVENTS:
            yield f"accepted_events[{n}].subject", event, "subject"
        if other := {"relationship_changed": "to_entity", "artifact_obtained": "owner"}.get(event["event_type"]):
            yield f"accepted_events[{n}].payload.{other}", event["payload"], other


def link(db: Connection, chapter: int, extraction: Json, cast: Cast) -> list[str]:
    """Refuses the extraction, or turns its names into ids and gives warnings."""
    for path, item, key in references(extraction):
        if ".payload." in path:
            item[key] = cast.meant_by(item[key]) or item[key]
    if faults := [*_other_chapters(chapter, extraction), *_unknown(extraction, cast)]:
        refuse(f"{EXTRACTION}.json", faults)
    extraction["entity_deltas"][:0] = extraction.pop("entities_new", ())
    for item, key in owners(extraction):
        item[key] = cast.meant_by(item[key]) or item[key]
    for event in extraction["accepted_events"]:
        if event["event_type"] in THREAD_EVENTS:
            event["subject_is_entity"] = cast.knows(event["subject"])
        elif event["event_type"] == "power_breakthrough" and "field" not in event["payload"]:
            event["payload"] |= _rank_field(db, chapter, extraction, cast.kept(event["subject"]))
    warnings = []
    for scene in extraction["scenes"]:
        present = {word: cast.meant_by(word) for word in scene.get("characters", ())}
        scene["characters"] = list(dict.fromkeys(filter(None, present.values())))
        warnings += [f"场景里的「{word}」不是已知的实体，没有记入。" for word, entity in present.items() if not entity]
    extraction["entity_deltas"][:0] = _carried(db, chapter, extraction)
    return warnings


def _rank_field(db: Connection, chapter: int, extraction: Json, entity: str) -> Json:
    """Where the book keeps this one's rank under a name such as power.realm, a breakthrough goes there too."""
    fields = [field for field, _ in leaves(nested(standing(db, entity, chapter * SPAN)))]
    fields += [delta["field"] for delta in extraction["state_deltas"] if delta["entity_id"] == entity]
    ranks = {field for field in fields if field.rpartition(".")[2] == "realm"}
    return {"field": ranks.pop()} if len(ranks) == 1 and "realm" not in ranks else {}


def _other_chapters(chapter: int, extraction: Json) -> Iterator[str]:
    events = ((f"accepted_events[{n}].", event) for n, event in enumerate(extraction["accepted_events"]))
    for path, item in (("", extraction), *events):
        if item.get("chapter", chapter) != chapter:
            yield f"{path}chapter：写的是第{item['chapter']}章，要提交的却是第{chapter}章"


def _unknown(extraction: Json, cast: Cast) -> Iterator[str]:
    for array in ("entity_deltas", "entities_new"):
        for n, delta in enumerate(extraction.get(array, ())):
            if not cast.name(entity := delta["entity_id"]):
                yield f"{array}[{n}].payload.name：新实体 {entity} 缺少名字"
            if not cast.type(entity):
                yield f"{array}[{n}].entity_type：新实体 {entity} 缺少类型"
    for path, item, key in references(extraction):
        if not cast.name(item[key]):
            advice = f"请写它的 id {meant}" if (meant := cast.meant_by(item[key])) else "新实体要先写进 entity_deltas"
            yield f"{path}：没有 {item[key]} 这个实体，{advice}"


def owners(extraction: Json) -> Iterator[tuple[Json, str]]:
    """Every place that may name an owner: its object and its key."""
    payloads = [event["payload"] for event in extraction["accepted_events"]]
    for item in (*extraction["state_deltas"], *payloads, *(delta["payload"] for delta in extraction["entity_deltas"])):
        keys = ("old", "new") if item.get("field") == OWNER else ("from_owner", OWNER)
        yield from ((item, key) for key in keys if isinstance(item.get(key), str))


def _carried(db: Connection, chapter: int, extraction: Json) -> Iterator[Json]:
    """A revision may take as known an entity that only its last revision or a later chapter introduces.

    When chapters are renumbered, that later one is about to be replaced.
    """
    used = {item[key] for _, item, key in references(extraction)}
    used.update(delta["entity_id"] for delta in extraction["entity_deltas"])
    used.update(entity for scene in extraction["scenes"] for entity in scene["characters"])
    for entity in sorted(used):
        first = db.execute("SELECT min(chapter) FROM traits WHERE entity = ? AND trait = 'name'", (entity,)).fetchone()
        if first[0] is not None and first[0] >= chapter:
            yield introduction(db, entity, first[0])


def introduction(db: Connection, entity: str, chapter: int) -> Json:
    """What the chapter's accepted revision says about who this is, as an entity delta."""
    given = dict(db.execute("SELECT trait, value FROM traits WHERE entity = ? AND chapter = ?", (entity, chapter)))
    role = {"is_protagonist": bool(given.pop("protagonist"))} if "protagonist" in given else {}
    kind = {"entity_type": given.pop("type")} if "type" in given else {}
    return {"entity_id": entity, "action": "upsert", **kind, **role, "payload": given}
