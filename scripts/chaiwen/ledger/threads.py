"""Loops and promises: which event closes which, and which are open."""

from sqlite3 import Connection, Row

from chaiwen.ledger.home import LAST_CHAPTER, Json


def refresh(db: Connection, subject: str) -> None:
    """A closing event that finds nothing open becomes a thread with no beginning."""
    db.execute("DELETE FROM threads WHERE subject = ?", (subject,))
    unresolved: list[Json] = []
    threads: list[Json] = []
    for mark in db.execute("SELECT * FROM marks WHERE subject = ? ORDER BY place", (subject,)).fetchall():
        meant = _meant(mark, unresolved)
        if meant is None:
            ends = {"closed": None} if mark["opens"] else {"planted": None, "closed": mark["chapter"]}
            threads.append(dict(mark) | ends)
            unresolved += threads[-1:] if mark["opens"] else ()
        elif mark["opens"]:
            meant |= {"urgency": mark["urgency"], "due": mark["due"]}
        else:
            meant["closed"] = mark["chapter"]
            unresolved.remove(meant)
    db.executemany(
        "INSERT INTO threads "
        "VALUES (:subject, :place, :chapter, :kind, :content, :urgency, :planted, :due, :closed, :line)",
        threads,
    )


def _meant(mark: Row, unresolved: list[Json]) -> Json | None:
    from chaiwen.evidence.wording import pairs

    if mark["opens"]:
        return next((t for t in unresolved if not mark["shared"] or t["content"] == mark["content"]), None)
    if not unresolved[1:]:
        return next(iter(unresolved), None)
    words = pairs(mark["content"])
    best = max(unresolved, key=lambda thread: len(words & pairs(thread["content"])))
    if words & pairs(best["content"]):
        return best
    alike = [thread for thread in unresolved if thread["kind"] == mark["kind"]]
    return alike[0] if len(alike) == 1 and mark["content"] == mark["subject"] else None


def closing_of(kind: str) -> str:
    return "promise_paid_off" if kind == "promise" else "open_loop_closed"


def open_before(db: Connection, chapter: int = LAST_CHAPTER + 1) -> list[Row]:
    """Those that this chapter could close, oldest first."""
    query = "SELECT * FROM threads WHERE (closed IS NULL OR closed >= ?1) AND planted IS NOT NULL AND chapter < ?1"
    return sorted(db.execute(query, (chapter,)), key=lambda thread: thread["place"])
