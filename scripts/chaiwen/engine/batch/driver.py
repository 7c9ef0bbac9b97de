"""Takes any number of books through their rounds side by side, each at its own pace, under one budget."""

import time
from collections.abc import Callable, Iterator, Sequence

import anthropic

from chaiwen.engine.batch.rounds import Rounds
from chaiwen.engine.batch.service import PASSING, explained, is_passing
from chaiwen.engine.budget import Budget
from chaiwen.engine.patience import AT_FIRST
from chaiwen.engine.runner import Request
from chaiwen.engine.stopping import is_asked_to_stop
from chaiwen.engine.tally import Tally
from chaiwen.errors import ChaiwenError, Halt

FIRST_LOOK, SLOWEST_LOOK = 0.5, 60.0
"""Seconds between looks at the service. They grow while nothing changes."""


class Driver:
    def __init__(self, books: Sequence[Rounds], usd: float | None, cancel: bool, tell: Callable[[str], None]) -> None:
        self._books, self._usd, self._cancel, self._tell = books, usd, cancel, tell
        self._left = list(books)
        self._look = FIRST_LOOK
        self._gives_up = time.monotonic() + AT_FIRST
        self._is_cut_off = False

    def run(self, wait: bool) -> Iterator[tuple[Rounds, Tally | ChaiwenError]]:
        """Yields each book that has gone as far as it can. A stop for any of them interrupts, as Ctrl-C does."""
        while True:
            for book in list(self._left):
                if (end := self._turn(book)) is not None:
                    self._left.remove(book)
                    yield book, end
            if not self._left or not wait:
                return
            due, self._look = time.monotonic() + self._look, min(1.5 * self._look, SLOWEST_LOOK)
            while (left := due - time.monotonic()) > 0:
                if any(is_asked_to_stop(book.root) for book in self._books):
                    raise KeyboardInterrupt
                time.sleep(min(left, 1))

    def _turn(self, book: Rounds) -> Tally | ChaiwenError | None:
        try:
            tally = book.collect(self._cancel)
            requests = [request for _, request in tally.waiting] if tally else []
            if tally and requests and not tally.halt and not self._cancel:
                tally = self._order(book, requests, tally)
        except ChaiwenError as error:
            return error
        except (anthropic.APIStatusError, *PASSING) as error:
            return self._trouble(error)
        self._gives_up, self._is_cut_off = time.monotonic() + max(book.settings.wait * 3600, AT_FIRST), False
        return tally

    def _order(self, book: Rounds, requests: Sequence[Request], tally: Tally) -> Tally | None:
        budget = Budget(self._usd)
        for other in self._books if self._usd is not None else ():
            budget.count(other.log.calls(), other.settings)
            for call in other.ordered():
                budget.hold(call, other.settings)
        if count := book.order(requests, budget):
            self._tell(f"{book.root.name}：提交了 {count} 项任务。")
            self._look = FIRST_LOOK
            return None
        if any(other.ordered() for other in self._left):  # What they hold may be more than they cost.
            return None
        tally.halt = str(budget.reached())
        return tally

    def _trouble(self, error: Exception) -> ChaiwenError | None:
        if isinstance(error, anthropic.APIStatusError) and not is_passing(error):
            return explained(error)
        reason = f"连不上批量服务，或者它暂时不可用（{str(error)[:200]}）"
        if time.monotonic() > self._gives_up:
            return Halt(f"{reason}。请检查网络和代理，再运行同一条命令；已提交的任务不会重复花钱。")
        if not self._is_cut_off:
            self._tell(f"{reason}，恢复后自动继续。")
        self._is_cut_off = True
        return None
