"""Stored answers: one JSON file per job, valid for as long as the job's input stays the same."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from chaiwen.library.files import STATE, read_state, write_state

_KEPT = 2


@dataclass(frozen=True)
class Attempt:
    model: str
    outcome: Literal["accepted", "call_failed", "check_failed", "sent_back"]
    """An answer that is sent back failed its check too, but its writer may repair it before any retry is used."""
    answer: str = ""
    faults: tuple[str, ...] = ()
    usd: float = 0.0
    """Only version 0.1.0 set this. Costs are now in the usage log, which outlives a replaced answer."""


def _attempts(stored: dict[str, Any]) -> list[Attempt]:
    return [Attempt(**attempt | {"faults": tuple(attempt["faults"])}) for attempt in stored["attempts"]]


def _is_accepted(stored: dict[str, Any]) -> bool:
    return any(attempt["outcome"] == "accepted" for attempt in stored["attempts"])


class Results:
    def __init__(self, root: Path) -> None:
        self._folder = root / STATE / "results"

    def _path(self, job_id: str) -> Path:
        return self._folder / f"{job_id}.json"

    def _records(self, job_id: str) -> list[dict[str, Any]]:
        """The newest first."""
        stored = read_state(self._path(job_id))
        return [{key: stored[key] for key in ("basis", "attempts")}, *stored.get("earlier", ())] if stored else []

    def is_empty(self) -> bool:
        return not self._folder.exists()

    def has(self, job_id: str) -> bool:
        return self._path(job_id).exists()

    def attempts(self, job_id: str, basis: str) -> list[Attempt]:
        """The attempts made on this very input, oldest first."""
        return next((_attempts(record) for record in self._records(job_id) if record["basis"] == basis), [])

    def bases(self) -> dict[str, str]:
        """By job, the input of its latest attempts."""
        return {path.stem: read_state(path)["basis"] for path in sorted(self._folder.glob("*.json"))}

    def saved_at(self, job_id: str) -> float:
        return self._path(job_id).stat().st_mtime

    def everything(self) -> Iterator[tuple[str, list[Attempt]]]:
        return ((path.stem, _attempts(read_state(path))) for path in sorted(self._folder.glob("*.json")))

    def recorded_usd(self) -> float:
        records = (record for path in self._folder.glob("*.json") for record in self._records(path.stem))
        return sum(attempt.usd for record in records for attempt in _attempts(record))

    def save(self, job_id: str, basis: str, attempts: list[Attempt]) -> None:
        """Answers accepted for the last few other inputs are kept, so that undoing an edit buys nothing again."""
        earlier = [r for r in self._records(job_id) if r["basis"] != basis and _is_accepted(r)][:_KEPT]
        write_state(self._path(job_id), {"basis": basis, "attempts": list(map(asdict, attempts)), "earlier": earlier})

    def discard(self, job_id: str) -> None:
        self._path(job_id).unlink(missing_ok=True)
