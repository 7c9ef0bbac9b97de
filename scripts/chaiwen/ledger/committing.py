"""From three artifacts to a commit."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import artifacts, commits, decisions, merging, revisions
from chaiwen.ledger.continuity import findings_in, overdue
from chaiwen.ledger.grounding import Grounding, introduce_newcomers
from chaiwen.ledger.home import Json, Refusal, worded
from chaiwen.ledger.projecting import project
from chaiwen.ledger.prose import Prose
from chaiwen.ledger.references import cast_of, link
from chaiwen.ledger.rows import rows_of
from chaiwen.ledger.schema import DISAMBIGUATION, EXTRACTION, FULFILLMENT
from chaiwen.ledger.settling import settle

REVIEW = "review_result"
_RECENT = 3
"""A commit looks back so many chapters, for people and for edited prose."""


def prepare(root: Path, db: Connection, chapter: int, prose: Prose, given: Mapping[str, object]) -> Json:
    """The commit that these artifacts would make. Malformed ones are refused, and nothing is written."""
    parts = {name: artifacts.checked(name, deepcopy(value)) for name, value in given.items()}
    return assemble(root, db, chapter, prose, parts)


def assemble(
    root: Path, db: Connection, chapter: int, prose: Prose | None, parts: Json, decided: Sequence[Json] = ()
) -> Json:
    """Only an imported chapter may be without prose. `decided` is what the author has just said."""
    text = prose.text if prose else ""
    settled = settle(db, chapter, text, parts, decisions.latest([*decisions.inherited(root, chapter, prose), *decided]))
    cast = cast_of(db, parts[EXTRACTION])
    warnings = [*_lapsed(root, chapter, settled), *introduce_newcomers(parts[EXTRACTION], cast, text)]
    warnings += link(db, chapter, parts[EXTRACTION], cast)
    warnings += artifacts.payoffs_without_events(parts[EXTRACTION])
    lately = db.execute(
        "SELECT entity FROM appearances WHERE seen AND chapter BETWEEN ?1 - ?2 AND ?1 - 1", (chapter, _RECENT)
    )
    grounding = Grounding(text, cast, {entity for (entity,) in lately})
    if prose:
        grounding.examine(parts[EXTRACTION])
    stored = prose.stored() if prose else {}
    if stored and (read := parts[EXTRACTION].get("prose_hash", stored["hash"])) != stored["hash"]:
        stored |= {"hash": read, "stamp": None}  # So the chapter still counts as edited.
        warnings.append("正文在提取之后又改过，入账的是旧稿的事实。请重新提取这一章。")
    aliases = list(dict.fromkeys(grounding.aliases))
    return {
        "chapter": chapter,
        "status": commits.REJECTED if objections(parts) else commits.ACCEPTED,
        **parts,
        "decisions": settled,
        "aliases": aliases,
        "new_aliases": [alias for alias, entity in aliases if alias not in cast.words_for(entity)],
        "warnings": list(dict.fromkeys(warnings + grounding.warnings)),
        "prose": stored,
    }


def _lapsed(root: Path, chapter: int, settled: list[Json]) -> Iterator[str]:
    kept = {one["about"] for one in settled if one["applies"] or one.get("undone")}
    for name in commits.revisions(commits.listing(root), chapter)[-1:]:
        for one in decisions.in_force(commits.read(root, name)):
            if one["about"] not in kept:
                yield f"作者对「{one['about']}」的答复对现在的第{chapter}章不再适用，这次没有沿用。"


def _questions(commit: Json) -> Json:
    return {"pending": commit[DISAMBIGUATION]["pending"], "missed_nodes": commit[FULFILLMENT]["missed_nodes"]}


def set_aside(commit: Json) -> Json:
    """The commit without its pending names and missed nodes, which it keeps for the author to look at later."""
    aside = _questions(commit)
    if not any(aside.values()):
        return commit
    rest = {DISAMBIGUATION: {"pending": []}, FULFILLMENT: commit[FULFILLMENT] | {"missed_nodes": []}}
    warnings = [*commit["warnings"], *(f"暂且搁置：{objection}。" for objection in objections(commit))]
    status = commits.REJECTED if objections(commit | rest) else commits.ACCEPTED
    return commit | rest | {"set_aside": aside, "warnings": warnings, "status": status}


def listed(items: Sequence[object]) -> str:
    return "、".join(f"「{worded(item)}」" for item in items)


def objections(commit: Json) -> list[str]:
    found = []
    if count := commit.get(REVIEW, {}).get("blocking_count"):
        found.append(f"审稿还有 {count} 个必须先改的问题")
    if missed := commit[FULFILLMENT]["missed_nodes"]:
        found.append(f"大纲里的{listed(missed)}没有写到")
    if pending := commit[DISAMBIGUATION]["pending"]:
        found.append(f"{listed([item['mention'] for item in pending])}指的是谁，要请作者确认")
    return found


def store(root: Path, db: Connection, commit: Json) -> Json:
    """Appends the commit and projects it. A rejected one is kept too, and then raises."""
    chapter = commit["chapter"]
    later = revisions.dependants(db, chapter, merging.applied(rows_of("", commit), merging.projected(db)))
    before = revisions.findings_of(db, later)
    outcome = {"chapter": chapter, "status": commit["status"], "revision": commits.append(root, commit)}
    project(root, db)
    if settled := decisions.in_force(commit):
        outcome["decisions"] = [{key: one[key] for key in ("kind", "about", "answer") if key in one} for one in settled]
    if reasons := objections(commit):
        kept = db.execute("SELECT 1 FROM chapters WHERE chapter = ?", (chapter,)).fetchone()
        message = f"第{chapter}章没有入账：{'；'.join(reasons)}。" + ("账本里仍是它的上一版。" if kept else "")
        raise Refusal("REJECTED", message, **outcome, **_questions(commit))
    findings = [
        *findings_in(db, chapter),
        *revisions.contradicted(chapter, before, revisions.findings_of(db, later)),
        *overdue(db, chapter),
        *revisions.edited(root, db, chapter - _RECENT, chapter - 1),
    ]
    return outcome | {"findings": [finding.cited(db) for finding in findings], "warnings": commit["warnings"]}
