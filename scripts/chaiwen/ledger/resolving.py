"""The author's answers about a chapter. They make a new revision, with no call to a model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import commits, threads
from chaiwen.ledger.committing import REVIEW, assemble, listed, objections, set_aside
from chaiwen.ledger.decisions import CLOSING, NAME, NEW, SKIP, WAIVER, inherited
from chaiwen.ledger.home import Json, Refusal, worded
from chaiwen.ledger.projecting import project
from chaiwen.ledger.prose import FOLDER, Prose, chapter_files, find_prose
from chaiwen.ledger.references import cast_of
from chaiwen.ledger.revisions import committed, contradicted, findings_of
from chaiwen.ledger.schema import DISAMBIGUATION, EXTRACTION, FULFILLMENT, SCHEMAS
from chaiwen.ledger.settling import reopen


def last_attempt(root: Path, chapter: int) -> Json | None:
    """A rejected one no longer counts once the author has gone back to the accepted text."""
    names = commits.revisions(commits.listing(root), chapter)
    if not names or (last := commits.read(root, names[-1]))["status"] == commits.DROPPED:
        return None
    if last["status"] == commits.REJECTED and (name := commits.standing(names)):
        accepted = commits.read(root, name)
        with suppress(Refusal):
            if accepted["prose"].get("hash") == find_prose(root, chapter).hash != last["prose"].get("hash"):
                return accepted
    return last


def resolved(
    root: Path,
    db: Connection,
    chapter: int,
    answers: Mapping[str, str],
    waive_outline: bool,
    closed: Sequence[str],
    undone: Sequence[str],
) -> Json:
    """`answers` gives, for a mention, an entity's id or name, `new` or `skip`. `closed` names threads."""
    if not (last := last_attempt(root, chapter)):
        raise Refusal("NOT_FOUND", f"第{chapter}章还没有提交过，没有等着确认的事。")
    if last["status"] == commits.REJECTED and not objections(last):
        raise Refusal("REJECTED", f"第{chapter}章在导入之前就没有通过。请先让它重新入账。")
    stored, aside = last["prose"], last.get("set_aside", {})
    prose = Prose(stored["file"], stored["text"], stored.get("stamp")) if stored else None
    before = inherited(root, chapter, prose)
    missed = [*last[FULFILLMENT]["missed_nodes"], *aside.get("missed_nodes", ())]
    last[FULFILLMENT]["missed_nodes"] = list(missed)
    last[DISAMBIGUATION]["pending"] += aside.get("pending", ())
    reopen(db, last)
    made = [
        *(one for word in undone for one in _taken_back(chapter, word, before)),
        *_answered(db, last, answers, before),
        *({"kind": WAIVER, "about": worded(node)} for node in missed if waive_outline),
        *(_closing(db, chapter, word) for word in closed),
    ]
    if not made:
        raise Refusal("NOT_FOUND", f"第{chapter}章没有漏写的大纲情节点。")
    turn = 1 + max((one["turn"] for one in before), default=0)
    parts = {name: last[name] for name in (*SCHEMAS, REVIEW) if name in last}
    commit = assemble(root, db, chapter, prose, parts, [one | {"turn": turn} for one in made])
    return set_aside(commit) if last["status"] == commits.ACCEPTED else commit


def _taken_back(chapter: int, word: str, decisions: list[Json]) -> list[Json]:
    standing = [one for one in decisions if not one.get("undone")]
    if not (meant := [one for one in standing if word in (one["about"], one.get("subject"))]):
        choices = listed([one["about"] for one in standing]) or "（无）"
        raise Refusal("NOT_FOUND", f"第{chapter}章没有关于「{word}」的答复。可以撤销的有：{choices}。")
    return [one | {"undone": True} for one in meant]


def _answered(db: Connection, last: Json, answers: Mapping[str, str], before: list[Json]) -> Iterator[Json]:
    asked, cast = {item["mention"]: item for item in last[DISAMBIGUATION]["pending"]}, cast_of(db, last[EXTRACTION])
    if strays := [mention for mention in answers if mention not in asked]:
        choices = listed(list(asked)) or "（无）"
        raise Refusal("NOT_FOUND", f"第{last['chapter']}章待定的叫法里没有{listed(strays)}。待定的有：{choices}。")
    newcomers = {one["about"]: one["entity"] for one in before if one.get("answer") == NEW}
    for mention, answer in answers.items():
        entity = newcomers.get(mention) if answer == NEW else None if answer == SKIP else cast.required(answer)
        answer = answer if answer in (NEW, SKIP) else str(cast.name(str(entity)))
        yield {"kind": NAME, "about": mention, "answer": answer, "entity": entity, "question": asked[mention]}


def _closing(db: Connection, chapter: int, word: str) -> Json:
    """`word` is an open thread's id or its whole wording."""
    found = [t for t in threads.open_before(db) if t["chapter"] <= chapter and word in (t["subject"], t["content"])]
    if len(found) != 1:
        advice = "请照 index open-loops 写它的 id 或完整的内容。"
        raise Refusal("NOT_FOUND", f"到第{chapter}章为止，悬着的伏笔和承诺里没有「{word}」，或不止一条。{advice}")
    return {"kind": CLOSING, "about": found[0]["content"], "subject": found[0]["subject"]}


def drop(root: Path, db: Connection, chapter: int) -> Json:
    """Takes a deleted chapter's facts out of the ledger. Its revisions are kept."""
    if not last_attempt(root, chapter):
        raise Refusal("NOT_FOUND", f"账本里没有第{chapter}章。")
    if chapter in chapter_files(root):
        raise Refusal("STILL_THERE", f"{FOLDER}/ 里还有第{chapter}章。要去掉它的账，请先删掉或移走正文。")
    before = findings_of(db, later := [other for other in committed(db) if other > chapter])
    revision = commits.append(root, {"chapter": chapter, "status": commits.DROPPED})
    project(root, db)
    findings = [finding.cited(db) for finding in contradicted(chapter, before, findings_of(db, later))]
    return {"chapter": chapter, "status": commits.DROPPED, "revision": revision, "findings": findings}
