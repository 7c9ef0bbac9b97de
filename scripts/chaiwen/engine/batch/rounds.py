"""One book's way through the batch service: collect what has ended, walk the graph, and order all that now waits."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import anthropic

from chaiwen.engine.batch.journal import Journal, Order, question
from chaiwen.engine.batch.service import Outcome, Service, in_batches, item
from chaiwen.engine.budget import Budget, new_call
from chaiwen.engine.desk import MOST_SKIPS_IN_A_ROW, Orders
from chaiwen.engine.runner import CallFailed, Reply, Request, Usage, Waiting
from chaiwen.engine.settings import Settings
from chaiwen.engine.tally import Tally
from chaiwen.engine.usage import Call, UsageLog
from chaiwen.engine.work import work
from chaiwen.errors import Halt
from chaiwen.library.book import open_book

GRACE = 60.0
"""Seconds in which a batch whose upload was cut off may still appear."""
MOST_UNSERVED = 4
"""Times that one request may come back unserved before the run pauses."""
_RUNNING = {"in_progress", "canceling"}


class _Collected:
    """A runner that has these outcomes, by question, and gives each once."""

    def __init__(self, outcomes: dict[str, Outcome]) -> None:
        self.outcomes = outcomes
        self.first_attempts: list[str] = []

    async def answer(self, request: Request) -> Reply:
        outcome = self.outcomes.pop(question(request), None)
        if outcome is None or outcome.kind in ("unserved", "halted"):
            raise Waiting
        self.first_attempts += [request.job_id] * (request.attempt == 1)
        if outcome.kind == "failed":
            raise CallFailed(outcome.text)
        return Reply(outcome.text)


class Rounds:
    """The caller holds the library's lock, and takes turns between `collect` and `order`."""

    def __init__(self, root: Path, settings: Settings, service: Service, tell: Callable[[str], None]) -> None:
        self.root, self.settings, self.log = root, settings, UsageLog(root)
        self._service, self._tell, self._journal = service, tell, Journal(root)
        self._is_fresh = not self._journal.orders()
        self._unserved: Counter[str] = Counter()
        self._lost_uploads = 0

    def collect(self, cancel: bool) -> Tally | None:
        """None while a batch is still running."""
        if [order for order in self._journal.orders() if not self._is_over(order, cancel)]:
            return None
        gc.collect()  # Steps that waited leave cycles, each holding the whole book as the last walk saw it.
        orders = self._journal.orders()
        outcomes = {key: Outcome("answered", text, Usage()) for key, text in self._journal.spare().items()}
        for order in orders:
            outcomes |= self._download(order)
        self._unserved.update(key for key, outcome in outcomes.items() if outcome.kind == "unserved")
        halts = [outcome.text for outcome in outcomes.values() if outcome.kind == "halted"]
        halts += [
            f"批量服务连续 {MOST_UNSERVED} 次没有处理同一项任务（{outcome.text}）。请稍后重新运行，或改用 analyze。"
            for key, outcome in outcomes.items()
            if outcome.kind == "unserved" and self._unserved[key] >= MOST_UNSERVED
        ]
        runner = _Collected(outcomes)
        given = Orders(runner, retry_skipped=self._is_fresh and not cancel, settings=self.settings, most_skips=None)
        tally, self._is_fresh = work(open_book(self.root), given), False
        self._journal.keep({key: left.text for key, left in runner.outcomes.items() if left.kind == "answered"})
        for order in orders:
            self._journal.close(order)
        tally.halt = next(iter(halts), "") or _mostly_refused(runner.first_attempts, tally)
        return tally

    def _is_over(self, order: Order, cancel: bool) -> bool:
        """An order that can never be collected is closed."""
        if order.batch is None:
            return self._search(order)
        state = self._service.state(order.batch)
        if state == "unknown" and not cancel:
            raise Halt(
                f"批量服务里找不到上次提交的 {order.batch}。请换回提交时用的密钥和接口地址再运行；"
                "确定不要那一批了，就加上 --cancel 运行一次。"
            )
        if state == "in_progress" and cancel:
            self._service.cancel(order.batch)
        if state in ("archived", "unknown"):
            self._tell(f"{order.batch} 的结果取不回了（服务只保存 29 天），这些任务只能重做。")
            self.log.add(*order.calls)
            self._journal.close(order)
        return state not in _RUNNING

    def _search(self, order: Order) -> bool:
        """A batch shows its requests' ids only once it has ended, so until then any of the right size may be ours."""
        states = {batch: self._service.state(batch) for batch in self._service.since(order.after, len(order.calls))}
        for batch in (batch for batch, state in states.items() if state == "ended"):
            if next(self._service.results(batch))[0].startswith(order.token):
                self._journal.save(replace(order, batch=batch))
                return True
        if order.missed is None:
            self._tell(f"{self.root.name}：上一次提交被打断了。先查清它有没有送到，以免重复花钱。")
            self._journal.save(replace(order, missed=time.time()))
        if order.missed is None or abs(time.time() - order.missed) < GRACE or _RUNNING & set(states.values()):
            return False
        self._journal.close(order)
        self._lost_uploads += 1
        if self._lost_uploads == MOST_UNSERVED:
            raise Halt(f"连续 {MOST_UNSERVED} 次没能把任务送到批量服务。请检查网络和代理，稍后重新运行。")
        return True

    def _download(self, order: Order) -> dict[str, Outcome]:
        results = dict(self._service.results(order.batch or ""))
        self.log.add(*(replace(call, usage=results[call.id].usage) for call in order.calls if call.id in results))
        self._lost_uploads = 0
        return {custom_id.removeprefix(order.token): outcome for custom_id, outcome in results.items()}

    def ordered(self) -> list[Call]:
        return [call for order in self._journal.orders() for call in order.calls]

    def order(self, requests: Sequence[Request], budget: Budget) -> int:
        """Sends those that the budget has room for, and returns how many."""
        affordable = [request for request in requests if budget.admits(new_call(request, batch=True), self.settings)]
        for batch in in_batches(affordable):
            token = uuid4().hex[:16]
            calls = {replace(new_call(r, batch=True), id=token + question(r)): r for r in batch}
            self._journal.save(order := Order(token, tuple(calls), self._service.newest()))
            try:
                made = self._service.create([item(call.id, request) for call, request in calls.items()])
            except anthropic.APIStatusError as error:
                if error.status_code < 500 or error.status_code == 529:  # It was turned away, so no batch was made.
                    self._journal.close(order)
                raise
            self._journal.save(replace(order, batch=made))
        return len(affordable)


def _mostly_refused(first_attempts: Sequence[str], tally: Tally) -> str:
    """Retries go to the dearer model, so a whole round of them is not bought unasked."""
    faults = [faults[0] for job_id in first_attempts if (faults := tally.latest[job_id].faults)]
    if len(faults) < max(MOST_SKIPS_IN_A_ROW, len(first_attempts) / 2):
        return ""
    return (
        f"这一轮 {len(first_attempts)} 项任务里有 {len(faults)} 项没做成（例如：{faults[0]}），为免白花钱，先停下了。"
        "请检查 chaiwen.yaml 里的模型；重新运行会重试它们，有的会换用较贵的模型。"
    )
