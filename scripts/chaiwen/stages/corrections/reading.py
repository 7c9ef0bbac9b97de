"""The file in which an author corrects the analysis, a correction to a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product

from chaiwen.evidence.wording import folded
from chaiwen.source.numerals import value_of
from chaiwen.stages.job import refuse
from chaiwen.stages.markdown import unescape

CORRECTIONS = "作者订正.txt"
BLANK = """\
# 拆得不对的地方写在这里，一行一条，保存后重新拆解一次即可。只有受影响的部分会重做，删掉一行就是撤销。
# 以 # 开头的行是说明，不起作用。照下面的样子写，不带 #：
#
# 几个名字是同一个人，留第一个名字：
#     合并：卞阿橹、老橹
# 几个名字不是同一个人：
#     分开：卢照水、卢三娘
# 一个称呼在某几章里另有所指（同名的人，给他另起一个名字）：
#     指认：第3章、第7-9章的卢掌柜 → 卢三娘
#     指认：第40章的王五 → 王五（车夫）
# 某个说法错了。左边照抄错的那几个字；只想改某几章，就在前面写上章号：
#     更正：欠了三百两 → 欠了三十两
#     更正：第5章：卞阿橹的师兄 → 卞阿橹的师弟

"""
_USAGE = {
    "合并": "合并：甲、乙",
    "分开": "分开：甲、乙",
    "指认": "指认：第3章的甲 → 乙",
    "更正": "更正：错的说法 → 对的说法",
}
_VERBS = {verb: verb for verb in _USAGE} | {"拆分": "分开", "拆开": "分开", "订正": "更正", "纠正": "更正"}
_LINE = re.compile(rf"(?:[-*•·]|[(（]?\d+[.．、)）])?\s*[【\[]?({'|'.join(_VERBS)})[】\]]?[\s:：]*")
_ARROW = re.compile(r"\s*(?:[-－—–=＝]*[→⇒➡]\ufe0f?|[-－—–=＝]+\s*[>＞》]+)\s*")
_SPOKEN_ARROW = re.compile(r"[\s，,]*(?:应该?改[为成]|改[为成]|应该?[为是]|[=＝])[\s:：]*")
_NUMERAL = r"[\d零〇一二两三四五六七八九十百千]+"
_RUN = rf"第?\s*{_NUMERAL}\s*[章回]?(?:\s*[-－–—~～到至]+\s*第?\s*{_NUMERAL}\s*[章回]?)?"
_CHAPTERS = re.compile(rf"((?:{_RUN}\s*[、，,和]\s*)*{_RUN})(?<=[章回])([\s:：]*)([里中]?的)?\s*")
_NAME = re.compile(r"(?:[^\s、，,;；/／=＝+＋(（]|(?<=[A-Za-z]) (?=[A-Za-z])|[(（][^)）]*[)）])+")
_SOURCES = re.compile(r"[（(]第\d+(?:-\d+)?章(?:[\s\d第章P¶至；;-]*)[）)]")
_WRAPPING = " \t\u3000「」『』“”‘’\"'。．；;"
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff"))


@dataclass(frozen=True)
class Line:
    number: int
    names: Sequence[str]
    """The people; or what is wrong and what is right."""
    chapters: str = ""
    """As in `3、7-9`."""


@dataclass(frozen=True)
class Corrections:
    joined: list[Line] = field(default_factory=list)
    apart: list[Line] = field(default_factory=list)
    assigned: list[Line] = field(default_factory=list)
    facts: list[Line] = field(default_factory=list)


def _name(text: str) -> str:
    return text.strip(_WRAPPING).replace("(", "（").replace(")", "）")


def _names(text: str) -> list[str]:
    names = [name for word in _NAME.findall(text) if (name := _name(word)) not in ("", "和", "与", "跟")]
    return names if names[1:] else [name for word in re.split("[和与跟](?!尚)", text) if (name := _name(word))]


def _scoped(text: str, marked: bool) -> tuple[str, str]:
    """The chapters with which a text opens, and the rest. A fact may itself begin with 三回, so its are `marked`."""
    found = _CHAPTERS.match(folded(text))
    if not found or (marked and not (text.startswith("第") and (found[2] or found[3]))):
        return "", text
    runs = re.sub(_NUMERAL, lambda numeral: str(value_of(numeral[0]) or 0), found[1])
    return re.sub("[－–—~～到至]", "-", re.sub(r"[第章回\s]", "", runs)), text[found.end() :]


def _read(number: int, verb: str, text: str) -> Line | None:
    if verb in ("合并", "分开"):
        names = _names(text)
        return Line(number, names) if len(set(map(folded, names))) > 1 and not _ARROW.search(text) else None
    chapters, text = _scoped(text, marked=verb == "更正")
    sides = _ARROW.split(text) if _ARROW.search(text) else _SPOKEN_ARROW.split(text)
    if verb == "指认":
        names = [_name(side) for side in (sides if sides[1:] else re.split("其实是|就是|是", text))]
        return Line(number, names, chapters) if chapters and len(names) == 2 and all(names) else None
    sides = [_SOURCES.sub("", unescape(side)).strip(_WRAPPING) for side in sides]
    return Line(number, sides, chapters) if len(sides) == 2 and all(sides) else None


def _conflicts(found: Corrections) -> Iterator[str]:
    for joined, apart in product(found.joined, found.apart):
        if len(set(map(folded, joined.names)) & set(map(folded, apart.names))) > 1:
            yield f"第 {joined.number} 行要合并的人，第 {apart.number} 行又要分开，请删掉其中一行"
    for one, other in permutations(found.facts, 2):
        if folded(other.names[0]) in folded(one.names[1]) and folded(other.names[1]) not in folded(one.names[1]):
            yield f"第 {one.number} 行改好的话又会被第 {other.number} 行改掉，请把两行都写得更具体，比如带上人名"
    first: dict[tuple[str, str], Line] = {}
    for line in found.facts:
        wrong, right = line.names
        if len(wrong) < 2:
            yield f"第 {line.number} 行：只写「{wrong}」一个字会改到别的句子，请连它前后的几个字一起抄"
        if (other := first.setdefault((folded(wrong), line.chapters), line)).names[1] != right:
            yield f"第 {other.number} 行和第 {line.number} 行把「{wrong}」改成了不同的说法，请删掉其中一行"


def read_corrections(text: str) -> Corrections:
    """Raises `Faults`, which name every line that cannot be understood."""
    found, faults = Corrections(), []
    lists = dict(zip(_USAGE, (found.joined, found.apart, found.assigned, found.facts), strict=True))
    for number, raw in enumerate(text.translate(_INVISIBLE).split("\n"), 1):
        if not (raw := raw.strip()) or raw.startswith(("#", "＃")):
            continue
        if not (start := _LINE.match(folded(raw))):
            faults.append(f"第 {number} 行「{raw[:20]}」要以{'、'.join(_USAGE)}之一开头；如果只是备注，请在行首加 #")
        elif line := _read(number, verb := _VERBS[start[1]], raw[start.end() :]):
            lists[verb].append(line)
        else:
            other = f"；同名的两个人请写成「{_USAGE['指认']}」" if verb == "分开" else ""
            faults.append(f"第 {number} 行「{raw[:20]}」没看懂，请写成「{_USAGE[verb]}」{other}")
    refuse([*faults, *_conflicts(found)])
    return found
