"""Checks an artifact as soon as it is written, while its writer can still put it right."""

from pathlib import Path

from chaiwen.ledger import artifacts
from chaiwen.ledger.grounding import introduce_newcomers
from chaiwen.ledger.home import MARKER, Refusal, dumps
from chaiwen.ledger.index import reading
from chaiwen.ledger.references import cast_of, link
from chaiwen.ledger.schema import EXTRACTION


def faults_of(path: Path) -> list[str]:
    """A project that webnovel-writer alone keeps is left to that tool."""
    root = path.parents[2]
    has_ledger = (root / MARKER).is_file()
    if not has_ledger and (root / ".webnovel" / "state.json").exists():
        return []
    try:
        value = artifacts.checked(path.stem, artifacts.load(path))
        if has_ledger and path.stem == EXTRACTION:
            chapter = next((item["chapter"] for item in (value, *value["accepted_events"]) if "chapter" in item), 0)
            with reading(root) as db:
                cast = cast_of(db, value)
                introduce_newcomers(value, cast, dumps(value))  # Whether the prose has the name is for the commit.
                link(db, chapter, value, cast)
    except Refusal as refusal:
        return list(refusal.details.get("faults", [str(refusal)]))
    return []
