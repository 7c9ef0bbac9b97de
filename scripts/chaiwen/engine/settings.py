"""The author's choice of models, effort, prices and concurrency, for all stages or for each."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from chaiwen.engine.prices import LIST_PRICES, Price
from chaiwen.engine.runner import Request
from chaiwen.stages.job import STAGES

SMALL, LARGE = "haiku", "sonnet"
"""The two models that jobs ask for."""
DEFAULT_JOBS = 24
MOST_JOBS = 64
PAID_STAGES = STAGES | {"verify": "对读", "ledger": "入账"}


@dataclass(frozen=True)
class Choices:
    """What is left as None is inherited."""

    model: str | None = None
    small_model: str | None = None
    large_model: str | None = None
    effort: str | None = None
    jobs: int | None = None
    price: Price | None = None

    def model_for(self, wanted: str) -> str | None:
        return (self.small_model if wanted == SMALL else self.large_model) or self.model


@dataclass(frozen=True)
class Settings:
    path: Path | None = None
    common: Choices = Choices()
    stages: Mapping[str, Choices] = field(default_factory=dict)
    prices: Mapping[str, Price] = field(default_factory=dict)
    """By model, in lower case."""
    timeout: float = 900
    """Seconds for one call."""
    wait: float = 6
    """Hours that a run waits for the service. A five-hour usage limit ends within them."""

    def _of(self, stage: str) -> Choices:
        return self.stages.get(stage, Choices())

    def model(self, stage: str, wanted: str) -> str:
        return self._of(stage).model_for(wanted) or self.common.model_for(wanted) or wanted

    def applied(self, stage: str, request: Request) -> Request:
        effort = self._of(stage).effort or self.common.effort or request.effort
        return replace(request, stage=stage, model=self.model(stage, request.model), effort=effort)

    def jobs(self, stage: str = "") -> int:
        return self._of(stage).jobs or self.common.jobs or DEFAULT_JOBS

    @property
    def most_jobs(self) -> int:
        return max(map(self.jobs, ("", *self.stages)))

    def capped(self, jobs: int) -> "Settings":
        stages = {stage: replace(own, jobs=min(own.jobs or jobs, jobs)) for stage, own in self.stages.items()}
        return replace(self, common=replace(self.common, jobs=jobs), stages=stages)

    def own_price(self, stage: str, *models: str) -> Price | None:
        """The price that the author gave, under the first of a model's names that has one."""
        named = next((self.prices[name] for name in map(str.lower, models) if name in self.prices), None)
        return self._of(stage).price or named or self.common.price

    def price(self, stage: str, asked: str) -> Price:
        """A model whose price nobody gave is taken to cost as much as Sonnet."""
        return self.own_price(stage, served(asked), asked) or LIST_PRICES.get(asked, LIST_PRICES[LARGE])

    def knows_price(self, stage: str, asked: str) -> bool:
        return bool(self.own_price(stage, served(asked), asked)) or served(asked) in LIST_PRICES


def served(model: str) -> str:
    """Users of other providers have Claude Code send its short names there."""
    return os.environ.get(f"ANTHROPIC_DEFAULT_{model.upper()}_MODEL") or model
