"""How each run of the agent went. These are a log, and no part of the truth."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from chaiwen.ledger.committing import objections
from chaiwen.ledger.home import FORMAT, RUNS, Json, Refusal, dumps
from chaiwen.ledger.schema import SCHEMAS

_SLOW_MS = 30_000


@dataclass
class Run:
    duration_ms: int | None = None
    retries: int = 0
    commit: Json | None = None
    """Set once the artifacts have passed."""

    def signals(self, failure: str = "") -> Json:
        commit, handled = self.commit, [f"重做了 {self.retries} 次"] if self.retries else []
        problems = [*objections(commit), *commit["warnings"]] if commit else [failure]
        status = "failed" if commit is None else "partial" if problems else "completed"
        handled += [f"采用了别名「{alias}」" for alias in (commit or {}).get("new_aliases", ())]
        if (self.duration_ms or 0) > _SLOW_MS:
            size = f"正文 {len(commit['prose'].get('text', ''))} 字，" if commit else ""
            problems.append(f"用时超过 {_SLOW_MS // 1000} 秒（{size}重做 {self.retries} 次）")
        asks = commit is None or objections(commit) or any("请作者确认" in problem for problem in problems)
        return {
            "status": status,
            "problems": problems,
            "auto_handled": handled,
            "needs_user_action": bool(asks),
            "duration_ms": self.duration_ms,
            "outputs": [f"{name}.json" for name in SCHEMAS],
        }


@contextmanager
def recorded(root: Path, chapter: int, run: Run) -> Iterator[None]:
    """Logs the run however it ends. A refusal carries the signals too. The caller holds the lock."""

    def log(signals: Json) -> None:
        entry = {"format": FORMAT, "time": datetime.now(UTC).isoformat(timespec="seconds"), "chapter": chapter}
        with (root / RUNS).open("ab") as file:
            file.write(f"{dumps(entry | signals)}\n".encode(errors="replace"))

    try:
        yield
    except Refusal as refusal:
        log(refusal.details.setdefault("run", run.signals(str(refusal))))
        raise
    log(run.signals())
