"""Sums, distances, ages, lengths of time and counts. An analyst also counts for himself, and is not blamed for it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from chaiwen.evidence.amounts import MEASURES, TIMES, Amount, amounts_in
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import clause_around, pairs, same_setting

Told = tuple[Passage, Amount]

_OWN_COUNT = 10
"""Up to here, a count may be the analyst's own."""
_OWN_UNITS = frozenset("个位名人条句次回种步件层重道场遍")
"""An analyst counts in these all the time."""
_HIS_OWN = "可能是分析者自己数的、算的，或者说的是别处的事"
_ABOUT_THE_TEXT = ("字", "章", "段", "万字", "个字", "情节", "伏笔", "剧情", "分", "处")


def _setting(told: Told) -> tuple[str, str]:
    return clause_around(told[0].folded, told[1].start, told[1].end)


def _worked_out(amount: Amount, near: Sequence[Told]) -> bool:
    values = {told.value for _, told in near if told.unit == amount.unit and not told.vague}
    return len(values) < 6 and any(amount.value in (a + b, abs(a - b)) for a, b in combinations(values, 2))


def _judge(amount: Amount, claim: Claim, scene: Scene, witness: Witness) -> Finding | None:
    words, setting = claim.text[amount.start : amount.end], clause_around(claim.folded, amount.start, amount.end)

    def finding(verdict: Verdict, reason: str, passage: Passage | None = None, sure: bool = False) -> Finding:
        return Finding("amount", verdict, words, reason, passage, amount.start, amount.end, sure)

    def fit(told: Told) -> int:
        return same_setting(setting, _setting(told))

    def rival_fit(rival: Told) -> int:
        """A plot point is often worded more like the claim than the book is."""
        return max(fit(rival), retold_fit.get(rival[1].value, 0))

    near, retold, retold_fit = scene.amounts, scene.retold_amounts, dict[float, int]()
    for passage, told in retold:
        if told.unit == amount.unit and told.value != amount.value:
            retold_fit[told.value] = max(fit((passage, told)), retold_fit.get(told.value, 0))
    agreeing = [told for told in near if (amount.rough or told[1].value == amount.value) and amount.agrees(told[1])]
    books = amount.unit in MEASURES or amount.value > _OWN_COUNT
    rivals = [t for t in near if t[1].unit == amount.unit and not t[1].vague and not amount.agrees(t[1])]
    rivals = [told for told in rivals if told[1].value != 1 or amount.unit in MEASURES]
    rival = max(rivals, key=rival_fit, default=None)
    against = rival_fit(rival) if rival else 0
    support = max(map(fit, agreeing), default=-1)
    if agreeing and against < support + 2 + books:
        passage, told = max(agreeing, key=lambda told: (told[1].unit == amount.unit, fit(told)))
        if books or support or told.unit == amount.unit:
            return finding("checked", "出处附近有这个数目", passage)
    if not (books or amount.unit):
        return None
    if not (books or (rival and (against or amount.unit not in _OWN_UNITS))):
        return finding("uncheckable", _HIS_OWN)

    elsewhere = witness.book.giving(amount, scene.chapter)
    topic = pairs(" ".join(setting))
    related = [t for t in elsewhere if fit(t) or not topic.isdisjoint(pairs(" ".join(_setting(t))))]
    here = any(told.unit == amount.unit and amount.agrees(told) for p in scene.chapters for told in p.amounts)
    enough = (1 if books or amount.unit in TIMES else 2) + (not claim.exact) if here else 1
    if (
        rival and not books and same_setting(("", setting[1]), _setting(rival)) >= 2
    ):  # It counts the same thing: 七个铁牌.
        enough = min(enough, 2)
    displaced = against >= enough and against > max(map(fit, related), default=0) and not claim.is_advice
    small = amount.is_count and not books
    derived = _worked_out(amount, near)
    sure = books and not (related or here or agreeing or derived or claim.is_advice or amount.rough)
    if rival and displaced and (claim.exact or (against >= 2 and small) or not (here and related)):
        reason = f"原文这里是「{rival[0].text[rival[1].start : rival[1].end]}」"
        if small or (not books and (against < 2 or agreeing)):
            return finding("doubtful", reason, rival[0])
        return finding("contradicted", reason, rival[0], sure and claim.cited and (against >= 2 or not elsewhere))
    if related and books:
        return finding("checked", "不在出处附近，原文别处有这个数目", max(related, key=fit)[0])
    unheard = not (books or here or agreeing or related or derived or claim.is_advice or amount.unit in _OWN_UNITS)
    if rival and unheard and scene.complete and not any(amount.agrees(told) for _, told in retold):
        return finding("doubtful", "所引的章里没有这个数目", rival[0])
    if (
        not books
        or (elsewhere and not amount.unit)
        or derived
        or claim.is_advice
        or (elsewhere and (here or amount.is_count or not claim.cited or not scene.complete))
    ):
        return finding("uncheckable", _HIS_OWN)
    reason = "出处附近没有这个数目" if elsewhere else "原文里找不到这个数目"
    nearest = rival[0] if rival else scene.closest(claim.folded)
    return finding("not_found", reason, nearest, sure and not elsewhere and amount.unit in MEASURES)


@lru_cache(maxsize=64)
def stated(text: str) -> Sequence[Amount]:
    """The amounts in a claim that a book could contradict."""

    def is_ours(amount: Amount) -> bool:
        about_the_text = text.startswith(_ABOUT_THE_TEXT, amount.end) and amount.is_count
        return about_the_text or (not amount.unit and text[amount.start].isdecimal() and amount.value < 100)

    return [amount for amount in amounts_in(text) if not (amount.vague or amount.value == 1 or is_ours(amount))]


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    names = witness.roster.people_in(claim.folded)
    for amount in stated(claim.folded):
        in_a_name = any(name.start <= amount.start < name.end for name in names)
        if not in_a_name and (finding := _judge(amount, claim, scene, witness)):
            yield finding
