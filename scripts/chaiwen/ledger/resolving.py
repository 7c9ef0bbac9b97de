"""The author's answers to what held a chapter back. They make a new revision, with no call to a model."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import commits
from chaiwen.ledger.committing import REVIEW, assemble, listed, set_aside
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.prose import Prose
from chaiwen.ledger.references import Cast, cast_of
from chaiwen.ledger.schema import CHARACTER, DISAMBIGUATION, EXTRACTION, FULFILLMENT, SCHEMAS

NEW, SKIP = "new", "skip"


def last_attempt(root: Path, chapter: int) -> Json | None:
    names = commits.revisions(commits.listing(root), chapter)
    return commits.read(root, names[-1]) if names else None


def resolved(root: Path, db: Connection, chapter: int, answers: Mapping[str, str], waive_outline: bool) -> Json:
    """`answers` gives, for a pending mention, an entity's id or name, `new` or `skip`."""
    if not (last := last_attempt(root, chapter)):
        raise Refusal("NOT_FOUND", f"第{chapter}章还没有提交过，没有等着确认的事。")
    aside, parts = last.get("set_aside", {}), {name: last[name] for name in (*SCHEMAS, REVIEW) if name in last}
    pending = [*parts[DISAMBIGUATION]["pending"], *aside.get("pending", ())]
    missed = [*parts[FULFILLMENT]["missed_nodes"], *aside.get("missed_nodes", ())]
    asked = [item["mention"] for item in pending]
    if strays := [mention for mention in answers if mention not in asked]:
        raise Refusal(
            "NOT_FOUND", f"第{chapter}章待定的叫法里没有{listed(strays)}。待定的有：{listed(asked) or '（无）'}。"
        )
    if not answers and not (waive_outline and missed):
        raise Refusal("NOT_FOUND", f"第{chapter}章没有漏写的大纲情节点。")
    cast = cast_of(db, parts[EXTRACTION])
    for mention, answer in answers.items():
        if answer != SKIP:
            entity = _introduced(parts[EXTRACTION], cast, chapter, mention) if answer == NEW else cast.meant_by(answer)
            if not entity:
                raise Refusal("NOT_FOUND", f"账本里没有「{answer}」，或不止一个。请写实体的 id，或者 {NEW}、{SKIP}。")
            parts[EXTRACTION]["entities_appeared"].append({"id": entity, "mentions": [mention], "confidence": 1.0})
    parts[DISAMBIGUATION] = {"pending": [item for item in pending if item["mention"] not in answers]}
    parts[FULFILLMENT] |= {"missed_nodes": [], "waived_nodes": missed} if waive_outline else {"missed_nodes": missed}
    stored = last["prose"]
    commit = assemble(db, chapter, Prose(stored["file"], stored["text"]) if stored else None, parts)
    return set_aside(commit) if last["status"] == commits.ACCEPTED else commit


def _introduced(extraction: Json, cast: Cast, chapter: int, name: str) -> str:
    entity = next(free for n in count(1) if not cast.name(free := f"ch{chapter}_{n}"))
    cast.introduced[entity] = name
    delta = {"entity_id": entity, "action": "upsert", "entity_type": CHARACTER, "payload": {"name": name}}
    extraction["entity_deltas"].append(delta)
    return entity
