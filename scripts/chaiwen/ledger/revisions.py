"""What changing a chapter does to the rest: later chapters that it contradicts, and prose that has left its commit."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from sqlite3 import Connection

from chaiwen.ledger.continuity import Finding, Place, findings_in
from chaiwen.ledger.home import Refusal, dumps
from chaiwen.ledger.prose import chapter_files, choose, read_prose
from chaiwen.ledger.rows import OWNER, SPAN, Row
from chaiwen.ledger.state import overlap, standing
from chaiwen.ledger.values import LIFE
from chaiwen.source.text import fingerprint

_LATER_ACTS = 5


def committed(db: Connection) -> list[int]:
    return [chapter for (chapter,) in db.execute("SELECT chapter FROM chapters ORDER BY chapter")]


def dependants(db: Connection, chapter: int, new: dict[str, list[Row]]) -> list[int]:
    """The later chapters that rest directly on what this one says now, or is about to say."""

    def both(table: str, columns: str, at: slice) -> set[Row]:
        old = db.execute(f"SELECT {columns} FROM {table} WHERE chapter = ?", (chapter,))
        return {*map(tuple, old), *(row[at] for row in new[table])}

    def first(source: str, *values: object, order: str = "chapter", most: int = 1) -> Iterator[int]:
        return (row[0] for row in db.execute(f"SELECT chapter FROM {source} ORDER BY {order} LIMIT {most}", values))

    after, found = (chapter + 1) * SPAN, set[int]()
    for entity, field in both("changes", "entity, field", slice(2, 4)):
        for other in (change["field"] for change in standing(db, entity) if overlap(change["field"], field)):
            found.update(
                first("changes WHERE entity = ? AND field = ? AND place >= ?", entity, other, after, order="place")
            )
        if LIFE.search(field):
            acts = "appearances WHERE entity = ? AND chapter > ? AND acts_at IS NOT NULL"
            found.update(first(acts, entity, chapter, most=_LATER_ACTS))
            found.update(_handovers(db, entity, after))
    for (subject,) in both("marks", "subject", slice(2, 3)):
        found.update(first("marks WHERE subject = ? AND place >= ? AND NOT opens", subject, after, order="place"))
    for (entity,) in both("traits", "entity", slice(1, 2)):
        found.update(first("appearances WHERE entity = ? AND chapter > ?", entity, chapter))
    return sorted(found)


def _handovers(db: Connection, entity: str, after: int) -> Iterator[int]:
    """What a dead man owned may pass on unannounced; what a living one owns may not."""
    query = (
        "SELECT min(later.chapter) FROM changes AS held JOIN changes AS later USING (entity, field) "
        f"WHERE held.field = '{OWNER}' AND held.new = ? AND later.place > max(held.place, ?) "
        "GROUP BY entity"
    )
    return (row[0] for row in db.execute(query, (dumps(entity), after - 1)))


def findings_of(db: Connection, chapters: Iterable[int]) -> list[Finding]:
    return [finding for chapter in chapters for finding in findings_in(db, chapter)]


def contradicted(chapter: int, before: list[Finding], after: list[Finding]) -> Iterator[Finding]:
    for finding in after:
        if finding not in before:
            there = Place(chapter) if finding.there == finding.here else finding.there
            yield finding._replace(there=there, message=f"按第{chapter}章现在的写法，后文对不上了。{finding.message}")


def edited(root: Path, db: Connection, first: int, last: int) -> Iterator[Finding]:
    """A file that was only renamed or moved is followed. An imported chapter may have had no file until now."""
    files = None
    query = "SELECT chapter, file, stamp, hash FROM chapters WHERE chapter BETWEEN ? AND ?"
    for chapter, file, stamp, digest in db.execute(query, (first, last)).fetchall():
        try:
            if not (file and (root / file).is_file()):
                files = chapter_files(root) if files is None else files
                if digest is None and chapter not in files:
                    continue
                file = choose(chapter, files.get(chapter, []))
            if fingerprint((root / file).read_bytes()) == stamp or read_prose(root, file).hash == digest:
                continue
            message = f"第{chapter}章的正文在提交之后改过，账本记的还是旧稿。请重新提交这一章。"
            message = message if digest else f"第{chapter}章导入时没有读到正文。再运行一次 init 就能补上，不调用模型。"
        except Refusal as refusal:
            deleted = f"如果这一章已经不要了，请运行 resolve --chapter {chapter} --drop，把它的账也去掉。"
            message = f"第{chapter}章已经提交，现在却读不到它的正文：{refusal}{deleted * (refusal.code == 'NOT_FOUND')}"
        yield Finding("prose_edited", file or "", Place(chapter), Place(chapter), message)
