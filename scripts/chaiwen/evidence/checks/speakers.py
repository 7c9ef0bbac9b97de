"""Who said what. Only a speaker whom the book names beside the words can contradict a claim."""

import re
from collections.abc import Iterator

from chaiwen.evidence.checks.quotes import likest
from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding
from chaiwen.evidence.passages import Passage
from chaiwen.evidence.roster import Roster
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import CLAUSE_ENDS, QUOTATION, bare, clause_around

_VERB = "(?<!知)[说问喊答骂叹道](?![应服歉谢破])"
_ASIDE = f"[^{CLAUSE_ENDS}「“的听被让叫他她人父]"
_SAYS = re.compile(rf"{_ASIDE}{{0,4}}?{_VERB}道?[：:，]?(?P<words>{QUOTATION.pattern}|[^{CLAUSE_ENDS}「“]{{5,}})")
_BEFORE = re.compile(rf"(?:{_ASIDE}{{0,12}}，)?{_ASIDE}{{0,4}}[：:]|{_ASIDE}{{0,8}}{_VERB}[：:，]")
_AFTER = re.compile(rf"{_ASIDE}{{0,6}}{_VERB}(?:[。，]|$)")
_ALIKE = 75


def _speaker(passage: Passage, words: str, roster: Roster) -> str | None:
    text = passage.folded
    speeches = list(QUOTATION.finditer(text))
    _, best = likest(words, [Passage(passage.address, speech[0]) for speech in speeches])
    speech = next((speech for speech in speeches if best and speech[0] == best.text), None)
    if not speech or likest(words, [best] if best else [])[0] < _ALIKE or "说" in speech[0].replace(words, ""):
        return None  # A speech may report someone else's.
    for name in roster.people_in(text):
        if any(other.start() < name.start < other.end() for other in speeches):
            continue
        opens_clause = not clause_around(text, name.start, name.end)[0].split("」")[-1].split("”")[-1]
        if opens_clause and name.end <= speech.start() and _BEFORE.fullmatch(text, name.end, speech.start()):
            return name.text
        between = len(speeches) == 2 and name.start == speeches[0].end() and not speeches[0].start()
        follows = name.start == speech.end() and not speech.start()
        if (between or follows) and (tag := _AFTER.match(text, name.end)) and tag[0]:
            return name.text
    return None


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    roster, text = witness.roster, claim.folded
    names = roster.people_in(text)
    for name in names:
        said = _SAYS.match(text, name.end)
        if not said or bare(clause_around(text, name.start, name.end)[0]):
            continue
        if any(name.end <= other.start < said.start("words") for other in names):
            continue
        words = bare(said["words"])
        alike = [passage for passage in scene.near if len(words) > 2 and likest(words, [passage])[0] >= _ALIKE]
        speakers = {passage: _speaker(passage, words, roster) for passage in alike}
        claimed = claim.text[name.start : name.end]
        if passage := next((p for p, who in speakers.items() if who and roster.same(who, name.text)), None):
            yield Finding("speaker", "checked", claimed, "原文里这话是此人说的", passage, name.start, name.end)
        elif speakers and all(speakers.values()):
            passage, who = next(iter(speakers.items()))
            sure = claim.cited and words in passage.bare and len(words) > 4
            yield Finding("speaker", "contradicted", claimed, f"原文里这话是{who}说的", passage, *name[:2], sure)
        else:
            yield Finding("speaker", "uncheckable", claimed, "没找到写明说话人的原话", None, name.start, name.end)
