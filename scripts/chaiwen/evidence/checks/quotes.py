"""Words in quotation marks. Analysts also put labels and paraphrases in them, which are no quotes and no faults."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import QUOTATION, bare, folded

SHORTEST = 5
"""Anything shorter may be a label."""
_LABEL = 4
"""Anything shorter is taken for one."""
_ALIKE, _UNLIKE = 65, 50
_INTRODUCED = re.compile(
    r"(?:[说问喊答骂叹吼嚷念]道?|(?<!知)道|写着|写道|[一那这]句|[一那这]声|原话是?|原文|台词)[：:，]?$"
)
_ANALYSIS = re.compile("→|主角|读者|反派|配角|对手|作者|写法|手法|套路")
_SPOKEN = re.compile("[我你您咱俺]")
_GAPS = re.compile(r"…+|\.{3,}|[/／]")


def locate(words: str, passages: Sequence[Passage]) -> Passage | None:
    """The passage in which these bare words begin."""
    at = "".join(passage.bare for passage in passages).find(words)
    for passage in passages if at >= 0 else ():
        if (at := at - len(passage.bare)) < 0:
            return passage
    return None


def likest(words: str, passages: Sequence[Passage]) -> tuple[float, Passage | None]:
    """The passage that comes nearest to holding the words, and how near from 0 to 100."""

    def likeness(passage: Passage) -> float:
        return (fuzz.partial_ratio if len(passage.bare) >= len(words) else fuzz.ratio)(words, passage.bare)

    best = max(passages, key=likeness, default=None)
    return likeness(best) if best else 0, best


def _abridged(words: str, passage: Passage, scene: Scene) -> bool:
    """Whether words were only left out, as when a speech is quoted without the 他说 in its middle."""
    at = scene.chapters.index(passage)
    text = "".join(near.bare for near in scene.chapters[max(0, at - 1) : at + 2])
    starts = (found.start() for found in re.finditer(re.escape(words[0]), text))
    return any(LCSseq.similarity(words, text[start : start + 2 * len(words) + 20]) == len(words) for start in starts)


def verbatim(text: str, scene: Scene, witness: Witness) -> Finding:
    """For text that is presented as an excerpt of the book."""
    parts = [words for part in _GAPS.split(folded(text)) if (words := bare(part))]
    found = [locate(words, scene.chapters) for words in parts]
    if all(found):
        return Finding("quote", "checked", text, "与原文一致", found[0] if found else None)
    words = parts[found.index(None)]
    if other := witness.book.first_with(words):
        return Finding("quote", "contradicted" if scene.complete else "checked", text, "这段话在别的章里", other)
    return Finding("quote", "not_found", text, "原文里没有这段连续的话", likest(words[:60], scene.chapters)[1])


def _judge(found: re.Match[str], claim: Claim, scene: Scene, witness: Witness) -> Finding | None:
    def finding(verdict: Verdict, reason: str, passage: Passage | None = None, sure: bool = False) -> Finding:
        return Finding("quote", verdict, claim.text[slice(*found.span())], reason, passage, *found.span(), sure)

    parts = [words for part in _GAPS.split(found[0]) if (words := bare(part))]
    if not parts:
        return None
    near = [locate(words, scene.near) for words in parts]
    if not (missing := [w for w, at in zip(parts, near, strict=True) if not at and w not in scene.bare_chapters]):
        passage = near[0] or locate(parts[0], scene.chapters)
        return finding("checked", "原文有这几个字", passage)
    words = max(missing, key=len)
    introduced = bool(_INTRODUCED.search(claim.folded[: found.start()]))
    from_the_text = claim.cited and any(span.first.paragraph for span in claim.spans)
    spoken = bool(_SPOKEN.search(found[0]))
    if len(words) < _LABEL or _ANALYSIS.search(found[0]) or claim.is_advice:
        return finding("uncheckable", "可能是分析者自己的说法")
    if other := witness.book.first_with(words):
        return finding("checked", "不在所引的章里，原文别处有这几个字", other)
    likeness, passage = likest(words, scene.chapters)
    if passage and _abridged(words, passage, scene):
        return finding("uncheckable", "像是原话的节略", passage)
    as_quote = introduced or (len(words) >= SHORTEST and (from_the_text or spoken))
    if likeness >= _ALIKE:
        return finding("contradicted" if as_quote else "doubtful", "与原文的字句有出入", passage)
    unlike = scene.complete and likeness < _UNLIKE
    if introduced or (unlike and as_quote and (spoken or claim.cites(found.end()))):
        sure = introduced and claim.cited and unlike and len(words) > SHORTEST
        return finding("not_found", "像是原话，原文里却找不到", scene.closest(claim.folded), sure)
    if scene.complete:
        return finding("doubtful", "加了引号，原文里却没有这几个字", scene.closest(claim.folded))
    return finding("uncheckable", "原文没有这几个字，可能是分析者自己的概括")


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    yield from filter(None, (_judge(found, claim, scene, witness) for found in QUOTATION.finditer(claim.folded)))
