"""What the author has settled about a chapter. It is kept in the commits, and belongs to the text, not to its number.

A decision has a `kind`, the words it is `about`, and a `turn` that grows with each answer, so the last word stands.
One that was taken back stays as `undone`. `applies` says whether it bore on the commit that holds it.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from chaiwen.ledger import commits
from chaiwen.ledger.home import Json, Refusal
from chaiwen.ledger.prose import Prose, find_prose
from chaiwen.source.text import squeeze

NAME, WAIVER, CLOSING = "name", "waiver", "closing"
NEW, SKIP = "new", "skip"
_FARTHEST = 100
"""By so many chapters a text may be renumbered."""
_RUN, _SAMPLE, _SAME = 5, 200, 0.2
"""A text is a draft of another if that has this share of a sample of its runs of characters."""


def latest(decisions: Iterable[Json]) -> list[Json]:
    return list({(one["kind"], one["about"]): one for one in sorted(decisions, key=lambda one: one["turn"])}.values())


def in_force(commit: Json) -> list[Json]:
    return [one for one in commit.get("decisions", ()) if one["applies"]]


def inherited(root: Path, chapter: int, prose: Prose | None) -> list[Json]:
    """Those made about earlier drafts of this text, here or in a chapter that no longer has it."""
    text, found = squeeze(prose.text) if prose else "", list[Json]()

    @cache
    def now_in(other: int) -> str:
        with suppress(Refusal):
            return squeeze(find_prose(root, other).text)
        return ""

    for name in commits.with_decisions(commits.listing(root), chapter - _FARTHEST, chapter + _FARTHEST):
        commit = commits.read(root, name)
        then, other = squeeze(commit["prose"].get("text", "")), commit["chapter"]
        starts = range(0, len(then) - _RUN + 1, 1 + len(then) // _SAMPLE)
        kept, enough = [run for at in starts if (run := then[at : at + _RUN]) in text], _SAME * len(starts)
        if other == chapter:
            found += commit["decisions"] if len(kept) >= enough else ()
        elif len(kept) > enough and sum(run not in now_in(other) for run in kept) > enough:
            found += commit["decisions"]
    return latest(found)
