"""A library's batches that are not collected yet, and answers that were collected but that no job has taken."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from chaiwen.engine.runner import Request
from chaiwen.engine.usage import Call, read_call
from chaiwen.errors import ChaiwenError
from chaiwen.library.files import STATE, digest, read_state, write_state


def question(request: Request) -> str:
    """A new prompt or model does not make it another question, so an answer that is paid for still counts."""
    return digest(f"{request.job_id}\n{request.attempt}\n{request.packet}")[:24]


@dataclass(frozen=True)
class Order:
    """Stored before its batch is made. Each call's id starts with the token, by which a lost batch is known."""

    token: str
    calls: tuple[Call, ...]
    after: str | None
    """The account's newest batch at that moment."""
    batch: str | None = None
    missed: float | None = None
    """When its batch was first looked for in vain."""


def _order(calls: list[dict[str, Any]], **rest: Any) -> Order:
    return Order(calls=tuple(read_call(**call) for call in calls), **rest)


class Journal:
    def __init__(self, root: Path) -> None:
        self._folder = root / STATE / "batches"

    def _path(self, order: Order) -> Path:
        return self._folder / f"order-{order.token}.json"

    def orders(self) -> list[Order]:
        stored = map(read_state, sorted(self._folder.glob("order-*.json")))
        return [_order(**state["order"]) for state in stored if state]

    def save(self, order: Order) -> None:
        write_state(self._path(order), {"order": asdict(order)})

    def close(self, order: Order) -> None:
        self._path(order).unlink()

    def spare(self) -> dict[str, str]:
        return dict(read_state(self._folder / "spare.json").get("answers", {}))

    def keep(self, spare: dict[str, str]) -> None:
        if spare != self.spare():
            write_state(self._folder / "spare.json", {"answers": spare})


def open_batches(root: Path) -> str:
    """What the author should know, if there are any."""
    count = sum(len(order.calls) for order in Journal(root).orders())
    advice = f"运行 batch '{root}' 会取回并接着做；不想等就加上 --cancel，已答完的照样收下。"
    return f"有 {count} 项任务交给了批量服务，还没取回。{advice}" if count else ""


def refuse_to_buy_twice(root: Path) -> None:
    if advice := open_batches(root):
        raise ChaiwenError(f"{advice}现在另做会重复花钱。")
