"""Stored answers: one JSON file per job, valid for as long as the job's input stays the same."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from chaiwen.library.files import STATE, read_state, write_state


@dataclass(frozen=True)
class Attempt:
    model: str
    outcome: Literal["accepted", "call_failed", "check_failed"]
    answer: str = ""
    faults: tuple[str, ...] = ()
    usd: float = 0.0


def _attempts(stored: dict[str, Any]) -> list[Attempt]:
    return [Attempt(**attempt | {"faults": tuple(attempt["faults"])}) for attempt in stored["attempts"]]


class Results:
    def __init__(self, root: Path) -> None:
        self._folder = root / STATE / "results"

    def _path(self, job_id: str) -> Path:
        return self._folder / f"{job_id}.json"

    def has(self, job_id: str) -> bool:
        return self._path(job_id).exists()

    def attempts(self, job_id: str, basis: str) -> list[Attempt]:
        """The attempts made on this very input, oldest first."""
        stored = read_state(self._path(job_id))
        return _attempts(stored) if stored.get("basis") == basis else []

    def everything(self) -> Iterator[tuple[str, list[Attempt]]]:
        return ((path.stem, _attempts(read_state(path))) for path in sorted(self._folder.glob("*.json")))

    def save(self, job_id: str, basis: str, attempts: list[Attempt]) -> None:
        write_state(self._path(job_id), {"basis": basis, "attempts": [asdict(attempt) for attempt in attempts]})

    def discard(self, job_id: str) -> None:
        self._path(job_id).unlink(missing_ok=True)
