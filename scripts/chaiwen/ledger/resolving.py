"""The author's answers about a chapter. They make a new revision, with no call to a model."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import commits, threads
from chaiwen.ledger.committing import REVIEW, assemble, listed, set_aside
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.prose import Prose
from chaiwen.ledger.references import Cast, cast_of
from chaiwen.ledger.schema import CHARACTER, DISAMBIGUATION, EXTRACTION, FULFILLMENT, SCHEMAS

NEW, SKIP = "new", "skip"


def last_attempt(root: Path, chapter: int) -> Json | None:
    names = commits.revisions(commits.listing(root), chapter)
    return commits.read(root, names[-1]) if names else None


def resolved(
    root: Path, db: Connection, chapter: int, answers: Mapping[str, str], waive_outline: bool, closed: Sequence[str]
) -> Json:
    """`answers` gives, for a pending mention, an entity's id or name, `new` or `skip`. `closed` names threads."""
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
    if not answers and not closed and not (waive_outline and missed):
        raise Refusal("NOT_FOUND", f"第{chapter}章没有漏写的大纲情节点。")
    cast = cast_of(db, parts[EXTRACTION])
    for mention, answer in answers.items():
        if answer != SKIP:
            entity = _introduced(parts[EXTRACTION], cast, chapter, mention) if answer == NEW else cast.required(answer)
            parts[EXTRACTION]["entities_appeared"].append({"id": entity, "mentions": [mention], "confidence": 1.0})
    for word in dict.fromkeys(closed):
        parts[EXTRACTION]["accepted_events"].append(_closing(db, chapter, word, parts[EXTRACTION]))
    parts[DISAMBIGUATION] = {"pending": [item for item in pending if item["mention"] not in answers]}
    parts[FULFILLMENT] |= {"missed_nodes": [], "waived_nodes": missed} if waive_outline else {"missed_nodes": missed}
    stored = last["prose"]
    commit = assemble(
        db, chapter, Prose(stored["file"], stored["text"], stored.get("stamp")) if stored else None, parts
    )
    return set_aside(commit) if last["status"] == commits.ACCEPTED else commit


def _closing(db: Connection, chapter: int, word: str, extraction: Json) -> Json:
    """`word` is an open thread's id or its whole wording."""
    found = [t for t in threads.open_before(db) if t["chapter"] <= chapter and word in (t["subject"], t["content"])]
    if len(found) != 1:
        advice = "请照 index open-loops 写它的 id 或完整的内容。"
        raise Refusal("NOT_FOUND", f"到第{chapter}章为止，悬着的伏笔和承诺里没有「{word}」，或不止一条。{advice}")
    return {
        "event_id": f"evt-ch{chapter}-author-{len(extraction['accepted_events']) + 1:03}",
        "chapter": chapter,
        "event_type": threads.closing_of(found[0]["kind"]),
        "subject": found[0]["subject"],
        "payload": {"content": found[0]["content"]},
    }


def _introduced(extraction: Json, cast: Cast, chapter: int, name: str) -> str:
    entity = next(free for n in count(1) if not cast.name(free := f"ch{chapter}_{n}"))
    extraction["entity_deltas"].append(cast.introduce(entity, CHARACTER, name))
    return entity
