"""The three artifacts, as JSON Schemas. `python -m chaiwen.ledger.schema FOLDER` writes them out."""

import json
import sys
from pathlib import Path

from chaiwen.ledger.home import Json

ADOPTED, DOUBTFUL = 0.8, 0.5
"""Above the first a mention is trusted; below the second it is not recorded."""
CHARACTER, ITEM = "角色", "物品"
ENTITY_TYPES = (CHARACTER, "组织", "地点", ITEM, "势力")
TIERS = ("核心", "重要", "次要", "装饰")
URGENCIES = {"high": 100, "medium": 60, "low": 20}
OPENING = ("open_loop_created", "promise_created")
CLOSING = ("open_loop_closed", "promise_paid_off")
RULES = ("world_rule_revealed", "world_rule_broken")
THREAD_EVENTS = (*OPENING, *CLOSING, *RULES)
"""Their subject is the thread's own id."""


def _object(required: Json, **optional: Json) -> Json:
    return {"type": "object", "required": list(required), "properties": required | optional}


def _list(item: Json) -> Json:
    return {"type": "array", "items": item}


def _one_of(values: tuple[str, ...]) -> Json:
    return {"enum": list(values)}


_ANY: Json = {}
_TEXT = {"type": "string"}
_WORD = {"type": "string", "pattern": r"\S"}
_FIELD = {"type": "string", "pattern": r"^[^.]+(\.[^.]+){0,9}$"}
_NUMBER = {"type": "integer", "minimum": 0, "maximum": 999_999}
_LINE = _NUMBER | {"minimum": 1}
_FLAG = {"type": "boolean"}
_URGENCY = {"type": "integer", "minimum": 0, "maximum": 100}

PAYLOADS = {
    "character_state_changed": _object({"field": _FIELD, "new": _ANY}, old=_ANY),
    "power_breakthrough": _object({}, field=_FIELD, old=_ANY, new=_ANY),
    "relationship_changed": _object({"to_entity": _WORD, "relationship_type": _WORD}),
    "world_rule_revealed": _object({"rule_content": _WORD}, rule_category=_ANY, scope=_ANY),
    "world_rule_broken": _object({}, rule_content=_TEXT),
    "open_loop_created": _object(
        {"content": _WORD},
        loop_type=_TEXT,
        unanswered_question=_TEXT,
        urgency=_URGENCY,
        planted_chapter=_NUMBER,
        expected_payoff=_ANY,
    ),
    "open_loop_closed": _object({}, content=_TEXT),
    "promise_created": _object({}, content=_TEXT, urgency=_URGENCY, planted_chapter=_NUMBER, expected_payoff=_ANY),
    "promise_paid_off": _object({}, content=_TEXT),
    "artifact_obtained": _object({"artifact_id": _WORD, "name": _WORD, "owner": _WORD}, from_owner=_TEXT),
}

_EVENT = _object(
    {
        "event_id": _WORD,
        "chapter": _NUMBER,
        "event_type": _one_of(tuple(PAYLOADS)),
        "subject": _WORD,
        "payload": {"type": "object"},
    },
    line=_LINE,
) | {
    "allOf": [
        {"if": _object({"event_type": _one_of((kind,))}), "then": _object({}, payload=payload)}
        for kind, payload in PAYLOADS.items()
    ]
}
_ENTITY = _object(
    {"entity_id": _WORD},
    action=_one_of(("upsert", "create", "add", "update")),
    entity_type=_one_of(ENTITY_TYPES),
    is_protagonist=_FLAG,
    payload=_object({}, name=_WORD, tier=_one_of(TIERS), description=_TEXT, aliases=_list(_TEXT)),
)
_APPEARANCE = _object(
    {"id": _WORD}, type=_TEXT, mentions=_list(_TEXT), confidence={"type": "number", "minimum": 0, "maximum": 1}
)
_SCENE = _object(
    {},
    index=_NUMBER,
    start_line=_NUMBER,
    end_line=_NUMBER,
    location=_TEXT,
    summary=_TEXT,
    characters=_list(_TEXT),
    content=_TEXT,
    flashback=_FLAG,
)

EXTRACTION, FULFILLMENT, DISAMBIGUATION = "extraction_result", "fulfillment_result", "disambiguation_result"
SCHEMAS = {
    FULFILLMENT: _object({f"{kind}_nodes": _list(_ANY) for kind in ("planned", "covered", "missed", "extra")}),
    DISAMBIGUATION: _object({"pending": _list(_object({"mention": _WORD}))}),
    EXTRACTION: _object(
        {
            "accepted_events": _list(_EVENT),
            "state_deltas": _list(_object({"entity_id": _WORD, "field": _FIELD, "new": _ANY}, old=_ANY, line=_LINE)),
            "entity_deltas": _list(_ENTITY),
            "entities_appeared": _list(_APPEARANCE),
            "scenes": _list(_SCENE),
            "summary_text": _WORD,
        },
        dominant_strand=_TEXT,
        entities_new=_list(_ENTITY),
        chapter=_NUMBER,
        prose_hash=_TEXT,
        time=_TEXT,
        hook_type=_TEXT,
        hook_strength=_TEXT,
        handoff=_TEXT,
    ),
}
REVIEW = _object({"blocking_count": _NUMBER})


def published(name: str) -> str:
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"{name}.json"}
    return json.dumps(head | SCHEMAS[name], ensure_ascii=False, indent=1) + "\n"


if __name__ == "__main__":
    for artifact in SCHEMAS:
        Path(sys.argv[1], f"{artifact}.schema.json").write_bytes(published(artifact).encode("utf-8"))
