"""What came of looking up one fact."""

from dataclasses import dataclass
from typing import Literal

from chaiwen.evidence.passages import Passage

Verdict = Literal["checked", "contradicted", "not_found", "doubtful", "uncheckable"]
"""What is doubtful rests on a weak signal: worth a look, but more often right than wrong in a sound library."""
Kind = Literal[
    "amount", "name", "rank", "quote", "speaker", "place", "address", "id", "figure", "judgement", "file", "reading"
]


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    verdict: Verdict
    words: str
    reason: str
    passage: Passage | None = None
    start: int = 0
    end: int = 0
    """The part of the claim that falls with this fact."""
    sure: bool = False
    """A fault beyond reasonable doubt: enough to take the words out, and not only to show them to a reader."""

    @property
    def is_fault(self) -> bool:
        return self.verdict in ("contradicted", "not_found")

    @property
    def is_doubt(self) -> bool:
        return self.verdict == "doubtful"
