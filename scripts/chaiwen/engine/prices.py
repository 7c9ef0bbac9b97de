"""What tokens cost."""

from dataclasses import dataclass

from chaiwen.engine.runner import Usage

BATCH_SHARE = 0.5
"""Of the price, that the Message Batches service charges."""


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    def of(self, usage: Usage) -> float:
        cached = self.cache_read * usage.cache_read + self.cache_write * usage.cache_written
        return (self.input * usage.read + cached + self.output * usage.written) / 1e6


MODEL_IDS = {"haiku": "claude-haiku-5-5", "sonnet": "claude-sonnet-5-6", "opus": "claude-opus-5-6"}
"""The models that Claude Code's short names stood for when the list prices were noted."""
_LISTED = {
    "haiku": Price(0.10, 0.50, 0.01, 0.125),
    "sonnet": Price(2.0, 10.0, 0.1, 2.5),
    "opus": Price(4.0, 20.0, 0.2, 5.0),
}
LIST_PRICES = _LISTED | {MODEL_IDS[name]: price for name, price in _LISTED.items()}
