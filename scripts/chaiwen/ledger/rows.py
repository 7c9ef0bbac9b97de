"""The index's tables, and the rows that one commit gives them.

A chapter's rows depend on its commit alone. So a revision replaces only those, and no order of committing shows.
"""

import re
from collections.abc import Iterator
from typing import Any

from chaiwen.ledger.home import LAST_CHAPTER, Json, dumps
from chaiwen.ledger.schema import CLOSING, DOUBTFUL, ITEM, OPENING, RULES, THREAD_EVENTS, URGENCIES
from chaiwen.ledger.synopsis import synopsis

Row = tuple[Any, ...]

SPAN = 100_000
"""`place` is chapter * SPAN + a count within the chapter."""
OWNER = "owner"
BY_CHAPTER = {
    "chapters": "chapter INTEGER PRIMARY KEY, name, file, stamp, hash, synopsis, questions",
    "texts": "chapter INTEGER PRIMARY KEY, prose, notes",
    "traits": "chapter, entity, trait, value, PRIMARY KEY (entity, trait, chapter)",
    "aliases": "chapter, alias, entity, PRIMARY KEY (alias, entity, chapter)",
    "appearances": "chapter, entity, seen, acts_at, location, PRIMARY KEY (entity, chapter)",
    "changes": "chapter, place, entity, field, old, new, line, PRIMARY KEY (entity, field, place)",
    "marks": "chapter, place, subject, opens, kind, content, urgency, planted, due, shared, line, "
    "PRIMARY KEY (subject, place)",
    "memories": "chapter, place, kind, subject, other, content, line, PRIMARY KEY (kind, subject, other, place)",
}
_TRAITS = ("name", "tier", "description")
_PATIENCE = ((80, 20), (40, 100))
"""From this urgency up, a loop may stay open for so many chapters."""


def actor(event: Json) -> str | None:
    """Who must be alive for this to happen."""
    doers = {"power_breakthrough": event["subject"], "artifact_obtained": event["payload"].get("owner")}
    return doers.get(event["event_type"])


def rows_of(name: str, commit: Json) -> dict[str, list[Row]]:
    extraction, prose, chapter = commit["extraction_result"], commit["prose"], commit["chapter"]
    told = synopsis(extraction)
    notes = "\n".join([told["summary"], *(scene.get("summary", "") for scene in extraction["scenes"])])
    traits, changes = list(_traits(extraction)), list(state_changes(extraction))
    appearances = _appearances(extraction, [entity for entity, *_ in (*traits, *changes)])
    questions = commit.get("set_aside", {}).get("pending")
    names = [(value, entity) for entity, trait, value in traits if trait == "name"]

    def placed(rows: Iterator[Row]) -> list[Row]:
        return [(chapter * SPAN + count, *row) for count, row in enumerate(rows)]

    tables: dict[str, list[Row]] = {
        "chapters": [
            (name, *map(prose.get, ("file", "stamp", "hash")), dumps(told), dumps(questions) if questions else None)
        ],
        "texts": [(prose.get("text", ""), notes)],
        "traits": traits,
        "aliases": [*names, *map(tuple, commit["aliases"])],
        "appearances": [(entity, *found) for entity, found in appearances.items()],
        "changes": placed((entity, field, dumps(old), dumps(new), at) for entity, field, old, new, at in changes),
        "marks": placed(_marks(extraction, chapter)),
        "memories": placed(_memories(extraction)),
    }
    return {table: [(chapter, *row) for row in rows] for table, rows in tables.items()}


def _events(extraction: Json, *kinds: str) -> Iterator[tuple[Json, Json]]:
    return ((event, event["payload"]) for event in extraction["accepted_events"] if event["event_type"] in kinds)


def _traits(extraction: Json) -> Iterator[Row]:
    """Of two rows with one key, the later stands."""
    for _, payload in _events(extraction, "artifact_obtained"):
        yield from ((payload["artifact_id"], "name", payload["name"]), (payload["artifact_id"], "type", ITEM))
    for delta in extraction["entity_deltas"]:
        given = {trait: delta["payload"].get(trait) for trait in _TRAITS}
        given |= {"type": delta.get("entity_type"), "protagonist": delta.get("is_protagonist")}
        yield from ((delta["entity_id"], trait, value) for trait, value in given.items() if value is not None)


def state_changes(extraction: Json) -> Iterator[Row]:
    """Entity, field, old, new and line. Beside deltas of its field, an event counts only if it goes on from them."""
    told = [(d["entity_id"], d["field"], d.get("old"), d["new"], d.get("line")) for d in extraction["state_deltas"]]
    ends, values = {row[:2]: row[3] for row in told}, [(row[0], row[3]) for row in told]
    for event, payload in _events(extraction, "character_state_changed", "power_breakthrough", "artifact_obtained"):
        if event["event_type"] == "artifact_obtained":
            row = payload["artifact_id"], OWNER, payload.get("from_owner"), payload["owner"], event.get("line")
        elif "field" in payload or (event["subject"], payload.get("new")) not in values:
            row = (
                event["subject"],
                payload.get("field", "realm"),
                payload.get("old"),
                payload.get("new"),
                event.get("line"),
            )
        else:
            continue
        if row[3] is None and event["event_type"] == "power_breakthrough":
            continue
        if row[:2] not in ends:
            told.append(row)
        elif ends[row[:2]] == row[2] != row[3] and row[:4] not in [earlier[:4] for earlier in told]:
            told.append(row)
            ends[row[:2]] = row[3]
    changed = {row[:2] for row in told}
    for delta in extraction["entity_deltas"]:
        given = {key: value for key, value in delta["payload"].items() if key not in (*_TRAITS, "aliases")}
        given |= given.pop("current") if isinstance(given.get("current"), dict) else {}
        entity = delta["entity_id"]
        yield from ((entity, key, None, value, None) for key, value in given.items() if (entity, key) not in changed)
    yield from told


def _appearances(extraction: Json, others: list[str]) -> dict[str, Row]:
    """For everyone referred to: whether they appear, the line where they act (0 if not known), their last place."""
    events = [event for event in extraction["accepted_events"] if event["event_type"] not in THREAD_EVENTS]
    seen = {one["id"] for one in extraction["entities_appeared"] if one.get("confidence", 1) >= DOUBTFUL}
    acts = {doer: event.get("line", 0) for event in reversed(events) if (doer := actor(event))}
    seen.update(entity for scene in extraction["scenes"] for entity in scene["characters"])
    staged = [(entity, s) for s in extraction["scenes"] if not s.get("flashback") for entity in s["characters"]]
    acts |= {entity: scene.get("start_line", 0) for entity, scene in reversed(staged)}
    places = {entity: scene["location"] for entity, scene in staged if scene.get("location")}
    related = [payload["to_entity"] for _, payload in _events(extraction, "relationship_changed")]
    everyone = {*seen, *acts, *others, *related, *(event["subject"] for event in events)}
    return {entity: (entity in seen, acts.get(entity), places.get(entity)) for entity in sorted(everyone)}


def _due(payload: Json, planted: int, urgency: int) -> int | None:
    """The last chapter in which the loop is not yet overdue."""
    from chaiwen.source.numerals import NUMERAL, value_of

    said = re.sub(rf"{NUMERAL}(?=\s*章)", lambda n: str(value_of(n[0]) or ""), str(payload.get("expected_payoff", "")))
    if within := re.search(r"(?<![第\d])(\d{1,4})\s*章[之以]?[内后]", said):
        return planted + int(within[1])
    if named := re.search(r"^(\d{1,6})$|(\d{1,6})\s*章", said):
        return min(int(named[1] or named[2]), LAST_CHAPTER)
    return next((planted + chapters for least, chapters in _PATIENCE if urgency >= least), None)


def kind_of(event: Json) -> str:
    return "promise" if event["event_type"].startswith("promise") else "loop"


def _marks(extraction: Json, chapter: int) -> Iterator[Row]:
    """Some writers give a character as the subject of all his threads. Such a subject is `shared`."""
    for event, payload in _events(extraction, *OPENING, *CLOSING):
        subject, kind = event["subject"], kind_of(event)
        urgency = payload.get("urgency", URGENCIES["medium"]) if event["event_type"] in OPENING else 0
        planted = min(payload.get("planted_chapter") or chapter, chapter) if event["event_type"] in OPENING else chapter
        about = payload.get("content") or subject, urgency, planted, _due(payload, planted, urgency)
        yield subject, event["event_type"] in OPENING, kind, *about, event["subject_is_entity"], event.get("line")


def _memories(extraction: Json) -> Iterator[Row]:
    for event, payload in _events(extraction, "relationship_changed"):
        yield "relationship", event["subject"], payload["to_entity"], payload["relationship_type"], event.get("line")
    for event, payload in _events(extraction, *RULES):
        kind = "rule" if event["event_type"] == RULES[0] else "broken_rule"
        content = payload.get("rule_content") or event["subject"]
        yield kind, event["subject"], content, content, event.get("line")
