"""The window, the pauses and the budget, with a runner in this process and a simulated clock."""

import asyncio
import selectors
from collections import Counter
from types import SimpleNamespace

import pytest

from chaiwen.engine import patience, window
from chaiwen.engine.budget import Metered, new_call
from chaiwen.engine.patience import Patient
from chaiwen.engine.prices import Price
from chaiwen.engine.runner import CallFailed, Reply, Request, ServiceFailed, Unavailable, Usage
from chaiwen.engine.settings import Choices, Settings
from chaiwen.engine.usage import UsageLog, bill
from chaiwen.engine.window import Window
from chaiwen.errors import Halt, InputError
from chaiwen.library.results import Attempt, Results

LIMITED = Unavailable("请稍后再试", "限流")


START = 1_800_000_000
"""What the wall clock shows as each run begins."""


class SkippingSelector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Every call waits, and nothing will wake one"
        self.now += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__(selector := SkippingSelector())
        self.time = lambda: selector.now


def elapsed():
    return asyncio.get_running_loop().time()


@pytest.fixture(autouse=True)
def on_any_machine(monkeypatch):
    """Time passes only while every call waits, so neither a slow disk nor little memory changes an outcome."""
    clock = SimpleNamespace(monotonic=elapsed, time=lambda: START + elapsed())
    monkeypatch.setattr(patience, "time", clock)
    monkeypatch.setattr(window, "time", clock)
    monkeypatch.setattr(window, "_room", lambda: 100)


class Service:
    """`trouble(service, request)` may give an exception to raise."""

    def __init__(self, trouble=lambda service, request: None, usage=None):
        self.trouble, self.usage, self.calls, self.refused = trouble, usage, 0, 0
        self.running, self.peaks = Counter(), Counter()

    async def answer(self, request):
        self.calls += 1
        if error := self.trouble(self, request):
            self.refused += 1
            await asyncio.sleep(0.5)
            raise error
        self.running.update([request.stage, "all"])
        self.peaks |= self.running
        await asyncio.sleep(2 + self.calls % 7 / 4)
        self.running.subtract([request.stage, "all"])
        return Reply("好", usage=self.usage)


def request(number=0, stage="2"):
    return Request(f"summary-{number}", 1, "haiku", "要求", "字" * 3000, stage)


def outcomes(runner, count=200, stages="2"):
    async def gather():
        requests = (request(number, stage) for stage in stages for number in range(count))
        return await asyncio.gather(*map(runner.answer, requests), return_exceptions=True)

    with asyncio.Runner(loop_factory=SimulatedLoop) as loop:
        return Counter(type(outcome) for outcome in loop.run(gather()))


def patient(service, settings=None, told=None):
    settings = settings or Settings()
    return Patient(service, Window(settings), settings.wait, [].append if told is None else told.append)


@pytest.mark.parametrize(("jobs", "peak"), [(None, 24), (1, 1), (3, 3), (40, 40)])
def test_the_window_grows_to_its_cap(jobs, peak):
    outcomes(patient(service := Service(), Settings().capped(jobs) if jobs else None), 120)
    assert service.peaks["all"] == peak


def test_each_stage_has_its_own_cap():
    settings = Settings(common=Choices(jobs=6), stages={"2": Choices(jobs=12), "3": Choices(jobs=2)})
    outcomes(patient(service := Service(), settings), 60, stages="235")
    assert (service.peaks["3"], service.peaks["5"], service.peaks["all"]) == (2, 6, 12)
    assert service.peaks["2"] >= 10


def test_the_window_stays_small_when_memory_is_short(monkeypatch):
    monkeypatch.setattr(window, "_room", lambda: 0)
    outcomes(patient(service := Service()), 30)
    assert service.peaks["all"] == 2


def test_it_settles_under_a_limit_on_concurrent_calls():
    service = Service(lambda service, _: LIMITED if service.running["all"] >= 5 else None)
    assert outcomes(patient(service), 300) == {Reply: 300}
    assert service.refused < 40


@pytest.mark.parametrize("error", [LIMITED, ServiceFailed("500")])
def test_an_outage_is_sat_out_with_few_calls_and_the_window_opens_again(error):
    def trouble(service, _):
        if service.calls > 60 and not told:
            service.peaks.clear()
            return error
        return None

    told = []
    assert outcomes(patient(service := Service(trouble), told=told), 300) == {Reply: 300}
    assert ("自动继续" in told[0], told[1:]) == (True, [""])
    assert service.refused < 100
    assert service.peaks["all"] >= 12


def test_a_job_that_alone_breaks_the_service_is_blamed():
    service = Service(lambda _, request: ServiceFailed("500") if request.job_id == "summary-3" else None)
    assert outcomes(patient(service), 10) == {Reply: 9, ServiceFailed: 1}


def test_a_usage_limit_is_waited_out_if_it_ends_soon_enough():
    ends, told = START + 300, []
    service = Service(lambda *_: Unavailable("请等", "用量上限", ends) if START + elapsed() < ends else None)
    assert outcomes(patient(service, told=told), 20) == {Reply: 20}
    assert (service.refused, len(told), "用量上限" in told[0]) == (8, 2, True)
    assert outcomes(patient(Service(lambda *_: Unavailable("请等", "用量上限", ends + 86_400))), 20) == {Halt: 20}


def test_patience_ends_and_sooner_for_a_service_that_never_answered():
    def limited_after(calls):
        def trouble(service, _):
            asked.append(elapsed())
            return LIMITED if service.calls > calls else None

        return patient(Service(trouble), Settings(wait=0.25))

    asked = []
    assert outcomes(limited_after(5), 20) == {Reply: 5, Halt: 15}
    assert 450 < asked[-1] <= 900
    assert outcomes(limited_after(0), 20) == {Halt: 20}
    assert 30 < asked[-1] <= 60


@pytest.mark.parametrize("times", [0.5, 1, 3])
def test_the_budget_is_used_up_but_not_passed_even_if_calls_cost_more_than_expected(times, tmp_path):
    cost, log = times * new_call(request()).estimate(Settings()), UsageLog(tmp_path)
    service = Service(usage=Usage("claude", usd=cost))
    for _ in range(2):
        assert Halt in outcomes(patient(Metered(service, log, Settings(), 50.5 * cost)), 100)
    assert 49 <= service.calls <= 50
    assert service.peaks["all"] >= 8


def test_the_bill_has_failed_and_dropped_calls_and_what_the_first_version_noted(tmp_path):
    Results(tmp_path).save("report", "basis", [Attempt("sonnet", "accepted", usd=0.5)])
    log = UsageLog(tmp_path)
    assert bill(log.calls(), Settings(common=Choices(price=Price(9, 9, 9, 9)))).usd == 0.5
    for error in (CallFailed("拒绝", Usage("claude", usd=0.25)), CallFailed("超时"), LIMITED):
        outcomes(Metered(Service(lambda *_, error=error: error), log, Settings(), None), 1)
        with (tmp_path / ".chaiwen" / "usage.jsonl").open("a", encoding="utf-8") as file:
            file.write('\n{"format":1,"id":"cut sh')
    Results(tmp_path).discard("report")
    found = bill(log.calls(), Settings())
    assert (found.usd, found.stages["2"].calls, found.unreported_calls) == (0.75, 1, 1)


def test_a_newer_log_is_refused(tmp_path):
    (tmp_path / ".chaiwen").mkdir()
    (tmp_path / ".chaiwen" / "usage.jsonl").write_text('{"format":2}', encoding="utf-8")
    with pytest.raises(InputError, match="升级"):
        UsageLog(tmp_path).calls()
