"""Takes in the commits of a webnovel-writer project, which it only reads.

These chapters were accepted long ago, so a faulty item is dropped with a warning and the rest is kept.
"""

from collections.abc import Iterator
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from chaiwen.ledger import artifacts, commits
from chaiwen.ledger.committing import assemble, set_aside
from chaiwen.ledger.grounding import names_one
from chaiwen.ledger.home import LAST_CHAPTER, Json, Refusal, dumps
from chaiwen.ledger.projecting import project
from chaiwen.ledger.prose import chapter_files, choose, read_prose
from chaiwen.ledger.references import cast_of, references
from chaiwen.ledger.schema import CHARACTER, ENTITY_TYPES, EXTRACTION, PAYLOADS, SCHEMAS
from chaiwen.ledger.shape import faults_in
from chaiwen.ledger.spellings import canonical
from chaiwen.ledger.survey import ranges
from chaiwen.source.text import fingerprint

THEIR_COMMITS = Path(".story-system", "commits")
_MOST_WARNINGS = 30


def import_commits(root: Path, db: Connection) -> Json:
    """Running it again takes in what is new there, but never over a chapter that was committed here."""
    files, names, taken, warnings, unreadable = chapter_files(root), commits.listing(root), {}, [], []
    for path in sorted((root / THEIR_COMMITS).glob("chapter_*.commit.json"), key=lambda p: (len(p.name), p.name)):
        try:
            chapter, status, theirs = _read(path)
        except Refusal as refusal:
            unreadable.append(f"{path.name}：{'；'.join(refusal.details.get('faults', [str(refusal)]))}")
            continue
        origin = fingerprint(dumps(theirs))
        ours = [commits.read(root, name) for name in commits.revisions(names, chapter)]
        if any(c["status"] != commits.REJECTED and "origin" not in c for c in ours):
            continue
        try:
            prose, unread = read_prose(root, choose(chapter, files.get(chapter, []))), []
        except Refusal as refusal:
            prose, unread = None, [f"没有和正文核对：{refusal}"]
        if any(c.get("origin") == origin and (c["prose"] or not prose) for c in ours):
            continue
        parts, notes = _parts(theirs, chapter)
        notes += unread
        _introduce_strangers(db, parts[EXTRACTION])
        commit = assemble(root, db, chapter, prose, parts)
        commit = set_aside(commit) if status == commits.ACCEPTED else commit
        commits.append(root, commit | {"status": status, "origin": origin, "warnings": notes + commit["warnings"]})
        project(root, db)
        taken[chapter] = status
        warnings += [f"第{chapter}章：{note}" for note in notes]
    by_status = {s: ranges(c for c in taken if taken[c] == s) for s in (commits.ACCEPTED, commits.REJECTED)}
    return by_status | {"unreadable": unreadable, "warnings": warnings[:_MOST_WARNINGS], "warning_count": len(warnings)}


def _read(path: Path) -> tuple[int, str, Json]:
    theirs = artifacts.load(path)
    match theirs:
        case {"meta": {"chapter": int(chapter), "status": commits.ACCEPTED | commits.REJECTED as status}} if (
            0 <= chapter <= LAST_CHAPTER and isinstance(theirs.get(EXTRACTION), dict)
        ):
            return chapter, status, theirs
    raise Refusal("INVALID_ARTIFACT", f"缺少 meta.chapter、meta.status 或 {EXTRACTION}")


def _parts(theirs: Json, chapter: int) -> tuple[Json, list[str]]:
    parts, notes = {}, list[str]()
    for name, schema in SCHEMAS.items():
        given = canonical(theirs[name]) if isinstance(theirs.get(name), dict) else {}
        for key in schema["required"]:
            outer = {word: rule for word, rule in schema["properties"][key].items() if word != "items"}
            if any(faults_in(given.get(key), outer)):
                given[key] = "（没有摘要）" if key == "summary_text" else []
        if name == EXTRACTION:
            given |= {"chapter": chapter, "accepted_events": list(_events(given["accepted_events"], chapter, notes))}
        parts[name] = _salvaged(given, schema, name, notes)
    return parts, notes + list(artifacts.loops_without_events(parts[EXTRACTION]))


def _events(events: list[Any], chapter: int, notes: list[str]) -> Iterator[Any]:
    for index, event in enumerate(events):
        if isinstance(event, dict) and (schema := PAYLOADS.get(str(event.get("event_type")))):
            payload = _salvaged(event.get("payload", {}), schema, f"accepted_events[{index}].payload", notes)
            if payload is not None:
                yield event | {"event_id": f"evt-ch{chapter}-{index + 1:03}", "chapter": chapter, "payload": payload}
        else:
            notes.append(f"略过了 accepted_events[{index}]：不是已知类型的事件")


def _salvaged(value: Any, schema: Json, path: str, notes: list[str]) -> Any:
    """What is left of the value without its faulty items and optional fields, or None."""
    if isinstance(value, list) and schema.get("items"):
        kept = (_salvaged(item, schema["items"], f"{path}[{n}]", notes) for n, item in enumerate(value))
        return [item for item in kept if item is not None]
    if isinstance(value, dict):
        value = dict(value)
        for key, part in schema.get("properties", {}).items():
            if part and key in value and (kept := _salvaged(value.pop(key), part, f"{path}.{key}", notes)) is not None:
                value[key] = kept
    if fault := next(faults_in(value, schema, path), None):
        notes.append(f"略过了 {fault}")
        return None
    return value


def _introduce_strangers(db: Connection, extraction: Json) -> None:
    """The other tool also makes entities outside its commits, the protagonist among them."""
    deltas = extraction["entity_deltas"] = [*extraction.pop("entities_new", ()), *extraction["entity_deltas"]]
    for delta in deltas:
        delta.setdefault("payload", {})
    cast, seen = cast_of(db, extraction), {one["id"]: one for one in extraction["entities_appeared"]}
    for _, item, key in references(extraction):
        item[key] = cast.meant_by(item[key]) or item[key]
    used = [*(item[key] for _, item, key in references(extraction)), *(delta["entity_id"] for delta in deltas)]
    for entity in dict.fromkeys(used):
        told, delta = seen.get(entity, {}), {"entity_id": entity, "payload": {}}
        mentions = [mention for mention in told.get("mentions", ()) if mention.strip() and names_one(mention)]
        if cast.name(entity) is None or (mentions and cast.name(entity) == entity):
            delta["payload"] = {"name": next(iter(mentions), entity)}
        if not cast.type(entity):
            delta["entity_type"] = told["type"] if told.get("type") in ENTITY_TYPES else CHARACTER
        if delta["payload"] or "entity_type" in delta:
            deltas.append(delta)
