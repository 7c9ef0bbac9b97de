"""What a model said of each claim that it has read, under the hash of the claim and its paragraphs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from chaiwen.evidence.questions import Objection
from chaiwen.library.files import STATE, read_state, write_state

Verdicts = Mapping[str, Sequence[Objection]]
"""A claim that was read without objection has an empty entry."""


def _folder(root: Path) -> Path:
    return root / STATE / "readings"


def stored_verdicts(root: Path) -> Verdicts:
    verdicts: dict[str, Sequence[Objection]] = {}
    for stored in map(read_state, sorted(_folder(root).glob("*.json"))):
        verdicts |= dict.fromkeys(stored["read"].split(), ())
        verdicts |= {key: [Objection(**row) for row in rows] for key, rows in stored["objections"].items()}
    return verdicts


def store_verdicts(root: Path, job_id: str, keys: Iterable[str], objections: Verdicts) -> None:
    rows = {key: list(map(asdict, found)) for key, found in objections.items()}
    write_state(_folder(root) / f"{job_id}.json", {"read": " ".join(keys), "objections": rows})
