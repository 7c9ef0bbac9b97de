"""Holds a chapter's artifacts to the author's decisions, and frees them again."""

from itertools import count
from sqlite3 import Connection
from typing import Any

from chaiwen.evidence.wording import folded
from chaiwen.ledger import threads
from chaiwen.ledger.decisions import CLOSING, NAME, NEW, SKIP, in_force
from chaiwen.ledger.home import Json, worded
from chaiwen.ledger.references import Cast, cast_of, owners, references
from chaiwen.ledger.rows import kind_of
from chaiwen.ledger.schema import CHARACTER, DISAMBIGUATION, EXTRACTION, FULFILLMENT, OPENING
from chaiwen.ledger.schema import CLOSING as CLOSING_EVENTS


def _alike(one: str, other: str) -> bool:
    """A model may say the same more briefly or more fully. With a word exchanged, it may be another matter."""
    fewer, more = sorted(({c for c in folded(words) if c.isalnum()} - set("的了着") for words in (one, other)), key=len)
    return one == other or (len(fewer) > 1 and fewer <= more)


def settle(db: Connection, chapter: int, text: str, parts: Json, decisions: list[Json]) -> list[Json]:
    """Changes the parts, and gives the decisions as they now stand."""
    settled = []
    for one in map(dict, decisions):
        if one.get("undone"):
            one["applies"] = False
        elif one["kind"] == NAME:
            one["applies"] = _name(db, chapter, text, parts, one)
        elif one["kind"] == CLOSING:
            one["applies"] = _close(db, chapter, parts[EXTRACTION], one)
        else:
            one["applies"] = _waive(parts[FULFILLMENT], one["about"])
        settled.append(one)
    return settled


def reopen(db: Connection, commit: Json) -> None:
    """Takes out of the commit's artifacts what `settle` put in, and asks its questions again."""
    extraction, fulfillment = commit[EXTRACTION], commit[FULFILLMENT]
    extraction["accepted_events"] = [event for event in extraction["accepted_events"] if not event.get("by_author")]
    fulfillment["missed_nodes"] += fulfillment.pop("waived_nodes", ())
    for one in in_force(commit):
        if one["kind"] == NAME:
            commit[DISAMBIGUATION]["pending"].append(one["question"])
            _forget(extraction, one["about"])
            used = {item[key] for item, key in _ids(extraction)}
            if one["answer"] == NEW and one["entity"] not in used and _only_here(db, commit["chapter"], one["entity"]):
                _drop(extraction, one["entity"])


def _waive(fulfillment: Json, node: str) -> bool:
    waived = [missed for missed in fulfillment["missed_nodes"] if _alike(worded(missed), node)]
    fulfillment["missed_nodes"] = [missed for missed in fulfillment["missed_nodes"] if missed not in waived]
    fulfillment.setdefault("waived_nodes", []).extend(waived)
    return any(_alike(worded(missed), node) for missed in fulfillment["waived_nodes"])


def _close(db: Connection, chapter: int, extraction: Json, decision: Json) -> bool:
    """The thread is found by its id, or by its wording if the id has changed. Several may share a person's id."""
    events, cast = extraction["accepted_events"], cast_of(db, extraction)
    unresolved = [(t["subject"], t["content"], t["kind"]) for t in threads.open_before(db, chapter)]
    unresolved += [
        (event["subject"], event["payload"].get("content") or event["subject"], kind_of(event))
        for event in events
        if event["event_type"] in OPENING
    ]

    def same(subject: str, content: str, other: str, words: str) -> bool:
        return subject == other and (not cast.knows(subject) or _alike(content, words))

    wanted = decision["subject"], decision["about"]
    meant = [one for one in unresolved if same(*one[:2], *wanted)]
    if not (meant := meant or [one for one in unresolved if one[1] == decision["about"]]):
        return False
    subject, content, kind = max(meant, key=lambda one: one[1] == decision["about"])
    closings = [event for event in events if event["event_type"] in CLOSING_EVENTS]
    if not any(same(subject, content, e["subject"], e["payload"].get("content", "")) for e in closings):
        head = {"event_id": f"evt-ch{chapter}-author-{len(events) + 1:03}", "chapter": chapter, "by_author": True}
        events.append(
            head | {"event_type": threads.closing_of(kind), "subject": subject, "payload": {"content": content}}
        )
    return True


def _name(db: Connection, chapter: int, text: str, parts: Json, decision: Json) -> bool:
    mention, extraction, pending = decision["about"], parts[EXTRACTION], parts[DISAMBIGUATION]["pending"]
    others = [item for item in pending if item["mention"] != mention]
    if others == pending and folded(mention) not in folded(text):
        return False
    cast, entity = cast_of(db, extraction), None
    if decision["answer"] != SKIP and not (entity := _meant(cast, chapter, decision)):
        return False
    pending[:] = others
    _forget(extraction, mention)
    if entity:
        decision["entity"] = entity
        for rival in [rival for rival, name in cast.introduced.items() if name == mention and rival != entity]:
            if cast.type(rival) == (cast.type(entity) or CHARACTER) and _only_here(db, chapter, rival):
                _drop(extraction, rival)
                for item, key in _ids(extraction):
                    item[key] = entity if item[key] == rival else item[key]
        if decision["answer"] == NEW and entity not in cast.introduced:
            extraction["entity_deltas"].append(cast.introduce(entity, CHARACTER, mention))
        extraction["entities_appeared"].append({"id": entity, "mentions": [mention], "confidence": 1.0})
    return True


def _meant(cast: Cast, chapter: int, decision: Json) -> str | None:
    """An entity may have got another id since, and the id that a newcomer was given may have been taken."""
    entity = decision.get("entity")
    if decision["answer"] != NEW:
        return entity if entity and cast.name(entity) else cast.meant_by(decision["answer"])
    if entity and (not cast.name(entity) or decision["about"] in cast.words_for(entity)):
        return str(entity)
    return next(free for n in count(1) if not cast.name(free := f"ch{chapter}_{n}"))


def _only_here(db: Connection, chapter: int, entity: str) -> bool:
    return not db.execute("SELECT 1 FROM appearances WHERE entity = ? AND chapter != ?", (entity, chapter)).fetchone()


def _drop(extraction: Json, entity: str) -> None:
    for array in extraction.keys() & {"entity_deltas", "entities_new"}:
        extraction[array] = [delta for delta in extraction[array] if delta["entity_id"] != entity]


def _forget(extraction: Json, mention: str) -> None:
    """Whom the extraction takes the mention for."""
    appeared = extraction["entities_appeared"]
    appeared[:] = [seen for seen in appeared if seen.get("mentions") != [mention]]
    payloads = [delta["payload"] for delta in extraction["entity_deltas"]]
    for words in (*(seen.get("mentions", []) for seen in appeared), *(one.get("aliases", []) for one in payloads)):
        words[:] = [word for word in words if word != mention]


def _ids(extraction: Json) -> list[tuple[Any, Any]]:
    """Every place where an entity is used: its holder and its key."""
    places: list[tuple[Any, Any]] = [*((item, key) for _, item, key in references(extraction)), *owners(extraction)]
    present = [scene.get("characters", []) for scene in extraction["scenes"]]
    return places + [(people, n) for people in present for n in range(len(people))]
