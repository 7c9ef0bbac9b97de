"""The other ways in which artifacts get written. Nothing after this module sees them."""

import re
from collections.abc import Callable
from typing import Any

from chaiwen.ledger.home import Json
from chaiwen.ledger.schema import URGENCIES

_EVENT_TYPES = {
    "state_changed": "character_state_changed",
    "relationship_change": "relationship_changed",
    "rule_revealed": "world_rule_revealed",
    "breakthrough": "power_breakthrough",
    "item_obtained": "artifact_obtained",
    "open_loop": "open_loop_created",
    "loop_closed": "open_loop_closed",
    "promise_fulfilled": "promise_paid_off",
}
_URGENCIES = URGENCIES | dict(zip(("紧急", "一般", "远期"), URGENCIES.values(), strict=True))
_CHANGE = {"field": "field_path", "old": "old_value from", "new": "new_value to"}
_RULE = {"rule_content": "rule description"}
_PAYLOADS = {
    "character_state_changed": _CHANGE,
    "power_breakthrough": _CHANGE,
    "relationship_changed": {"relationship_type": "relation_type"},
    "world_rule_revealed": _RULE,
    "world_rule_broken": _RULE,
    "artifact_obtained": {"owner": "holder", "from_owner": "from previous_owner"},
}
_THREAD = {"content": "description"}
_NUMBERS = ("confidence", "chapter", "line", "index", "start_line", "end_line", "urgency", "planted_chapter")


def _respelled(given: Json, **others: str) -> Json:
    """A null counts as left out, unless it is a state's value. A number may come in quotes, or as 12.0."""
    item = dict(given)
    for key, spellings in others.items():
        for other in spellings.split():
            if other in item and item.get(key) is None:
                item[key] = item.pop(other)
    for key in _NUMBERS:
        if isinstance(value := item.get(key), str | float) and re.fullmatch(r"\d{1,9}(\.\d+)?", str(value)):
            item[key] = int(number) if (number := float(value)).is_integer() else number
    return {key: value for key, value in item.items() if value is not None or key in ("old", "new")}


def _event(given: Json) -> Json:
    event = _respelled(given, event_type="type", subject="entity_id")
    if isinstance(kind := event.get("event_type"), str):
        kind = event["event_type"] = _EVENT_TYPES.get(kind, kind)
        if isinstance(event.get("payload"), dict):
            payload = event["payload"] = _respelled(event["payload"], **_PAYLOADS.get(kind, _THREAD))
            if isinstance(urgency := payload.get("urgency"), str):
                payload["urgency"] = _URGENCIES.get(urgency.lower(), urgency)
    return event


def _entity(given: Json) -> Json:
    entity = _respelled(given, entity_id="id suggested_id", entity_type="type", name="canonical_name")
    if isinstance(payload := entity.get("payload", {}), dict):
        payload = _respelled(payload, name="canonical_name", description="desc", entity_type="type")
        inner = {key: entity.pop(key) for key in ("name", "tier", "aliases") if key in entity}
        outer = {key: payload.pop(key) for key in ("is_protagonist", "entity_type") if key in payload}
        return outer | entity | {"payload": inner | payload}
    return entity


_ITEMS: dict[str, Callable[[Json], Json]] = {
    "accepted_events": _event,
    "state_deltas": lambda delta: _respelled(delta, entity_id="id", **_CHANGE),
    "entity_deltas": _entity,
    "entities_new": _entity,
    "entities_appeared": lambda seen: _respelled(seen, id="entity_id", type="entity_type"),
    "scenes": lambda scene: _respelled(scene, index="scene_index"),
}


def canonical(given: Any) -> Any:
    """An extraction in the specified spellings. Whatever has the wrong shape is left for the schema to name."""
    if not isinstance(given, dict):
        return given
    extraction = _respelled(given)
    for key, respell in _ITEMS.items():
        if isinstance(items := extraction.get(key), list):
            extraction[key] = [respell(item) if isinstance(item, dict) else item for item in items]
    return extraction
