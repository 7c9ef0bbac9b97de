"""Stage 3: foreshadowing, followed from the window that plants it to those that recall and repay it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from chaiwen.evidence.address import Address, without_citations
from chaiwen.stages.forms import Form, PointId, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.packets import size, within
from chaiwen.stages.plot.beats import Thread, Window
from chaiwen.stages.story import Story
from chaiwen.stages.windows import span_label

_EARLIER = 18_000
"""The room for earlier threads in a packet."""

Key = tuple[int, int]
"""A window's index, and a thread's number in it."""


class Echo(Form):
    thread: int
    recalled: list[PointId]
    repaid: PointId | None = None
    effect: Text
    same: int | None = None


class Echoes(Form):
    echoes: list[Echo]


def planted_in(window: Window) -> dict[Key, Thread]:
    """What is repaid within its own chapter, or earlier, is no foreshadowing, and not worth a whole window's retry."""

    def is_held_back(planted: Address, repaid: Address | None) -> bool:
        return not repaid or window.story.rank(Address(repaid.chapter)) > window.story.rank(planted)

    threads = (t for t in (window.beats.threads if window.beats else ()) if is_held_back(t.planted, t.repaid))
    return {(window.index, n): thread for n, thread in enumerate(threads, 1)}


def _gist(thread: Thread) -> str:
    return without_citations(thread.content)[:80]


@dataclass(frozen=True)
class Lookout:
    """A window, and the earlier threads to look for in it."""

    window: Window
    wanted: Mapping[Key, Thread]


def lookout(window: Window, earlier: Sequence[Window]) -> Lookout:
    """Every thread that its own window left open. If they are too many, those whose words this window has most."""
    threads = {key: thread for other in earlier for key, thread in planted_in(other).items() if not thread.repaid}
    if sum(len(_gist(thread)) + 16 for thread in threads.values()) > _EARLIER:
        heard = {pair for point in window.story.points.values() for pair in pairwise(point.gist)}

        def likeness(key: Key) -> float:
            gist = _gist(threads[key])
            return sum(pair in heard for pair in pairwise(gist)) / (len(gist) + 1)

        ranked = sorted(threads, key=likeness, reverse=True)
        used = accumulate(len(_gist(threads[key])) + 16 for key in ranked)
        threads = {key: threads[key] for key in sorted(k for k, n in zip(ranked, used, strict=True) if n <= _EARLIER)}
    return Lookout(window, threads)


def threads_job(search: Lookout) -> Job[Echoes] | None:
    if not search.wanted:
        return None
    story, own = search.window.story, planted_in(search.window)

    def check(answer: Echoes) -> Iterator[str]:
        for echo in answer.echoes:
            if not 1 <= echo.thread <= len(search.wanted):
                yield f"前文没有 {echo.thread} 号伏笔"
            if echo.same is not None and not 1 <= echo.same <= len(own):
                yield f"本段没有 {echo.same} 号伏笔"

    def lines(threads: Mapping[Key, Thread]) -> Iterator[str]:
        return (f"{n}号 第{t.planted.chapter}章 {_gist(t)}" for n, t in enumerate(threads.values(), 1))

    sections = {"前文未回收的伏笔": list(lines(search.wanted)), "本段记下的伏笔": within(2_000, lines(own))}
    sections["本段的情节点"] = story.point_lines(57_500 - sum(map(size, sections.values())))
    label = f"伏笔回收（{span_label(story)}）"
    return form_job(f"threads-{search.window.index}", "3", label, Echoes, sections, story.points, check, light=True)


def follow(story: Story, searches: Sequence[tuple[Lookout, Echoes | None]]) -> list[Thread]:
    """All threads in the order of planting. One that a later window noted again counts once."""
    threads: dict[Key, Thread] = {}
    first: dict[Key, Key] = {}
    for search, answer in searches:
        own, wanted = planted_in(search.window), list(search.wanted)
        for echo in answer.echoes if answer else ():
            key = first.get(wanted[echo.thread - 1], wanted[echo.thread - 1])
            thread = threads[key]
            if thread.repaid:
                continue
            recalled, repaid, effect = [*thread.recalled, *echo.recalled], echo.repaid, echo.effect
            if echo.same and (again := own.pop((search.window.index, echo.same), None)):
                first[search.window.index, echo.same] = key
                recalled += [again.planted, *again.recalled]
                repaid, effect = (repaid, effect) if repaid else (again.repaid, again.effect)
            threads[key] = thread.model_copy(update={"recalled": recalled, "repaid": repaid, "effect": effect})
        threads |= own
    return sorted((_tidied(story, thread) for thread in threads.values()), key=lambda t: story.rank(t.planted))


def _tidied(story: Story, thread: Thread) -> Thread:
    """Only what lies between the planting and the repayment is a recall."""
    low, high = story.rank(thread.planted), story.rank(thread.repaid) if thread.repaid else float("inf")
    recalled = sorted({address for address in thread.recalled if low < story.rank(address) < high}, key=story.rank)
    return thread.model_copy(update={"recalled": recalled})
