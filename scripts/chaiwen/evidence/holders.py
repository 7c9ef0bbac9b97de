"""Reading from a sentence, the book's or an analyst's, whom it gives a rank to."""

import re
from collections.abc import Iterable, Iterator

from chaiwen.evidence.passages import Passage
from chaiwen.evidence.roster import Roster, Word
from chaiwen.evidence.wording import clause_around

_BECOMES = (
    "(?:[已只才也就都还又便仍却乃本原现]|已经|终于|如今|当时|开篇|最后|最终|后来|随后|一举|成功|刚刚?|当众|当场|终|再)*"
    "(?:是|身为|为|成[为了]?|晋?升[到为至任了成]?|晋[级阶]?[为到]?|突破[到至]?|踏入|达到|[考获取换夺赢]?得[到了]?|[拿换领][到下]|[赢夺]下|考[上取]|争[得下到]|获|有)"
    "了?(?:一?[个名位])?"
)
_HOLDS = re.compile(f"(?:的(?:修为|境界|军衔|等级))?{_BECOMES}")
_IMPLIED = re.compile(f"[他她]?{_BECOMES}")
_TITLE = re.compile("(?:[初中后]?期|境|级|巅峰)?(?:修士|强者|高手)?的?")


def _titled(text: str, rank: Word, names: Iterable[Word]) -> str | None:
    """As in 筑基期的赵虎."""
    return next((n.text for n in names if n.start >= rank.end and _TITLE.fullmatch(text, rank.end, n.start)), None)


def stated_holder(text: str, rank: Word, roster: Roster) -> str | None:
    names = roster.people_in(text)
    before = (n.text for n in names if n.end <= rank.start and _HOLDS.fullmatch(text, n.end, rank.start))
    return _titled(text, rank, names) or next(before, None)


def implied_holder(text: str, rank: Word, roster: Roster, subject: str = "") -> str:
    """A clause such as 升了少校 is about whoever opened an earlier one, or else about the page's `subject`."""
    before, after = clause_around(text, rank.start, rank.end)
    if not _IMPLIED.fullmatch(before) or after.startswith("的"):
        return ""
    sentence = re.split("[。；]", text[: rank.start])[-1]
    openers = [n.text for n in roster.people_in(sentence) if not clause_around(sentence, n.start, n.end)[0]]
    return openers[-1] if openers else subject


def holders_in(passage: Passage, rank: str, roster: Roster) -> Iterator[tuple[str, bool]]:
    """Everyone whom the passage may give the rank to, and whether it says so outright."""
    text = passage.folded
    for word in roster.ranks_in(text) if rank in text else ():
        if rank in word.text:
            stated, implied = stated_holder(text, word, roster), implied_holder(text, word, roster)
            yield from [(stated, True)] if stated else ((n.text, n.text == implied) for n in roster.people_in(text))
