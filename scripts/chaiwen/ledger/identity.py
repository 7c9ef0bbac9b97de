"""Saying that two entities are one, and taking it back."""

from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger import commits, merging, revisions
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.projecting import project
from chaiwen.ledger.references import Cast


def merge(root: Path, db: Connection, word: str, into: str) -> Json:
    """Each is given by id or name. The findings are those that come of their being one."""
    cast, before = Cast(db), revisions.findings_of(db, revisions.committed(db))
    entity, kept = (cast.kept(cast.required(given)) for given in (word, into))
    if entity == kept:
        raise Refusal("SAME_ENTITY", f"「{word}」和「{into}」在账本里已经是同一个了。")
    decision = {entity: {"name": cast.name(entity), "into": kept}}
    commits.append_merges(root, merging.stored(root, commits.listing(root)) | decision)
    project(root, db)
    known = {(finding.kind, finding.here, finding.there) for finding in before}
    after = revisions.findings_of(db, revisions.committed(db))
    findings = [finding.cited(db) for finding in after if (finding.kind, finding.here, finding.there) not in known]
    return {"merged": entity, "into": kept, "aliases": cast.words_for(kept), "findings": findings}


def unmerge(root: Path, db: Connection, word: str) -> Json:
    merged = merging.stored(root, commits.listing(root))
    meant = [word] if word in merged else [entity for entity, one in merged.items() if one["name"] == word]
    if len(meant) != 1:
        choices = "、".join(f"{one['name']}（{entity}）" for entity, one in merged.items()) or "（无）"
        raise Refusal("NOT_FOUND", f"并入别处的实体里没有「{word}」，或不止一个。可以撤销的有：{choices}。")
    was = merged.pop(meant[0])
    commits.append_merges(root, merged)
    project(root, db)
    return {"unmerged": meant[0], "from": was["into"]}
