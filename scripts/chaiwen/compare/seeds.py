"""Where two texts have runs of the same characters close together. Those places are worth aligning."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from chaiwen.search.codes import Codes, Offsets

SEEDS = (5, 12)
"""Lengths of run. The short survives rewording; the long finds its place in a book that repeats itself a lot."""
_EACH = 12
"""Only the first so many places of a run count, which bounds the work whatever the book."""
_BLOCK, _BITS = 2**17, 23
_PRIME = np.uint64(0x9E3779B97F4A7C15)
_DRIFT, _GAP = 16, 30
"""Runs belong together if insertions shift them by less than the first, and less than the second lies between."""
_LEAST_COVER, _STRIDE, _RIVALS = 14, 16, 3


def _hashes(codes: Codes, length: int) -> NDArray[np.uint64]:
    count = max(0, len(codes) - length + 1)
    wide, hashes = codes.astype(np.uint64), np.zeros(count, np.uint64)
    for step in range(length):
        hashes += wide[step : step + count]
        hashes *= _PRIME
    return hashes


def _slots(hashes: NDArray[np.uint64]) -> Offsets:
    return (hashes >> np.uint64(64 - _BITS)).astype(np.intp)


def _ranks(keys: Offsets) -> Offsets:
    """For sorted keys, how many equal ones come before each."""
    return np.arange(len(keys)) - keys.searchsorted(keys)


def _shared(draft: Codes, book: Codes, length: int) -> tuple[Offsets, Offsets]:
    """Pairs of offsets at which both have the same run."""
    runs, which = np.unique(_hashes(draft, length), return_inverse=True)
    room, slots = np.full(len(runs), _EACH), _slots(runs)
    open_slots = np.bincount(slots, minlength=2**_BITS).astype(np.uint8)
    found_runs, found_at = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    for start in range(0, len(book) if len(runs) else 0, _BLOCK):
        hashes = _hashes(book[start : start + _BLOCK + length - 1], length)
        at = np.flatnonzero(open_slots.take(_slots(hashes)))
        at = at[np.argsort(hashes[at], kind="stable")]
        run = np.minimum(runs.searchsorted(hashes[at]), len(runs) - 1)
        same = runs[run] == hashes[at]
        run, at = run[same], at[same]
        ranks, left = _ranks(run), room[run]
        np.subtract.at(open_slots, slots[run[ranks + 1 == left]], 1)
        found_runs.append(run[ranks < left])
        found_at.append(at[ranks < left] + start)
        np.subtract.at(room, found_runs[-1], 1)
    places = np.concatenate(found_at)[np.argsort(np.concatenate(found_runs), kind="stable")]
    counts = _EACH - room
    in_draft = np.repeat(np.arange(len(which)), counts[which])
    return in_draft, places[(counts.cumsum() - counts)[which[in_draft]] + _ranks(in_draft)]


def _chains(in_draft: Offsets, in_book: Offsets, length: int, shift: int) -> Offsets:
    """Rows of: characters covered, start and end in the draft, start and end in the book."""
    bands = (in_book - in_draft + shift) // (2 * _DRIFT)
    order = np.argsort(bands, kind="stable")
    bands, in_draft, in_book = bands[order], in_draft[order], in_book[order]
    steps = np.diff(in_draft, prepend=0)
    opens = (np.diff(bands, prepend=bands[0] - 1) != 0) | (steps > _GAP)
    firsts = np.flatnonzero(opens)
    lasts = np.append(firsts[1:], len(opens)) - 1
    cover = np.add.reduceat(np.where(opens, length, np.minimum(steps, length)), firsts)
    low, high = np.minimum.reduceat(in_book, firsts), np.maximum.reduceat(in_book, firsts)
    rows: Offsets = np.stack([cover, in_draft[firsts], in_draft[lasts] + length, low, high + length], axis=1)
    return rows[cover >= _LEAST_COVER]


def likely_places(draft: Codes, book: Codes) -> Iterator[tuple[range, range]]:
    """A stretch of the draft and one of the book, the likeliest first."""
    found = [np.zeros((0, 5), np.intp)]
    for length in SEEDS:
        in_draft, in_book = _shared(draft, book, length)
        found += (_chains(in_draft, in_book, length, shift) for shift in (0, _DRIFT) if len(in_draft))
    rows = np.unique(np.concatenate(found), axis=0)
    rows = rows[np.lexsort((rows[:, 3], -rows[:, 0], rows[:, 1] // _STRIDE))]
    rows = rows[_ranks(rows[:, 1] // _STRIDE) < _RIVALS]
    for _, start, end, low, high in rows[np.argsort(-rows[:, 0], kind="stable")].tolist():
        yield range(start, end), range(low, high)
