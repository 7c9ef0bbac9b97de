"""Names: that the book has them."""

import re
from collections.abc import Iterator
from itertools import chain

from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.names import Spelling
from chaiwen.evidence.roster import Roster
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import bare, clause_around, folded, pairs, same_setting

_ONLY_SURNAMES = "刘赵吴郭冯邓曹彭袁蒋蔡魏吕沈卢姚崔谭廖贾韦邹孟邱秦薛尹邵郝龚潘韩宋"
_ALSO_WORDS = "王李张陈孙朱胡唐罗梁黄周林马何高谢叶程傅董萧肖杨徐郑丁苏杜莫欧"
_MOSTLY_WORDS = "何程莫高张周"
_WORDS = """
王朝 王爷 王府 王国 王法 王牌 王子 王者 王位 王室 王妃 李代 张力 张扬 张嘴 张口 张开 张贴 张罗 张望 张弛 张狂 张榜
陈述 陈年 陈设 陈列 陈情 陈说 陈旧 陈规 孙子 孙女 朱砂 朱笔 胡乱 胡说 胡闹 胡子 胡同 胡编 胡言 唐突 罗列 罗织 罗盘
梁子 黄金 黄昏 黄雀 周围 周旋 周期 周全 周到 周密 周边 周遭 周折 周转 周末 林中 林子 马上 马脚 马虎 马车 马甲 马屁
何时 何处 何以 何况 何必 何人 何等 何种 何在 何去 何为 高潮 高手 高兴 高度 高明 高光 高位 高压 高处 高人 高价 高低
高声 高喊 高峰 高点 高高 高官 高墙 高于 高下 谢绝 谢幕 谢礼 谢过 谢罪 谢恩 程度 程序 董事 徐徐 郑重 肖像 苏醒 杜绝
杜撰 莫名 莫非 莫大 莫测 莫管 萧条 萧瑟 杨柳 丁点 欧洲 欧美 宋朝 宋代 唐朝 唐代 韩国
""".split()  # noqa: SIM905
_NAME_LIKE = re.compile(
    rf"(?=[{_ONLY_SURNAMES}{_ALSO_WORDS}](?![家氏府宅姓的某谁两老大二三国朝代时军兵人儒])[\u4e00-\u9fff]{{2}})(?!{'|'.join(_WORDS)})"
)
_PARTICLES = "的了又也都就在"
_BEFORE_A_NAME = re.compile(r"(?<![^\W被与和向给对替让叫请把跟同问说是了见的])")


def _describes(words: str, witness: Witness) -> bool:
    """Someone without a name goes by two things that a chapter says, as in 白衣少年."""

    def chapters(part: str) -> set[int]:
        return {passage.address.chapter for passage in witness.book.containing(part)}

    return any(chapters(words[:cut]) & chapters(words[cut:]) for cut in range(2, min(len(words) - 1, 6)))


def listed(name: str, scene: Scene, witness: Witness) -> Finding:
    """For a name that stands in a list or a column of names."""
    words = bare(folded(name))
    passage = next((passage for passage in chain(scene.near, scene.chapters) if words in passage.folded), None)
    passage = passage or next((passage for passage in scene.chapters if words in passage.bare), None)
    if passage or (scene.chapters and Spelling(scene.chapter_text).of(words)):
        return Finding("name", "checked", name, "原文有这个名字", passage)
    if other := witness.book.first_with(words):
        if scene.complete and not witness.roster.names(words, scene.chapter_text):
            return Finding("name", "doubtful", name, "这一章里没有此人", other)
        return Finding("name", "checked", name, "原文别处有这个名字", other)
    if any(Spelling(passage.folded).of(words) for passage in witness.book.containing(f"姓{words[:1]}")):
        return Finding("name", "checked", name, "原文分开写了姓和名")
    if _describes(words, witness):
        return Finding("name", "uncheckable", name, "像是对人物的描述，不是名字")
    return Finding("name", "not_found", name, "原文里没有这个名字", scene.closest(words))


def _likeness_of_place(at: int, claim: Claim, scene: Scene, roster: Roster) -> int:
    """How like the setting of these two or three characters is that of a known person in a plot point."""
    settings = [clause_around(claim.folded, at, at + length) for length in (2, 3)]
    gists = [gist.folded for gist in scene.gists_besides(claim.folded)]
    theirs = (clause_around(gist, name.start, name.end) for gist in gists for name in roster.people_in(gist))
    return max((same_setting(ours, setting) for setting in theirs for ours in settings), default=0)


def _stands_alone(at: int, text: str, witness: Witness) -> bool:
    """Whether the three characters form no known word, with each other or with the one before them."""
    if text[at] in _MOSTLY_WORDS:
        return False
    return not any(
        pair in witness.notes_by_pair or witness.book.first_with(pair) for pair in pairs(text[at - 1 : at + 3])
    )


def may_have_stranger(text: str, roster: Roster) -> bool:
    return bool(_NAME_LIKE.search(text) or roster.near_misses(text))


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    """Words that look like names and that the book lacks: a known name misspelt, or a surname with a given name."""
    text, roster, book = claim.folded, witness.roster, witness.book
    suspects = {found.start(): "" for found in _NAME_LIKE.finditer(text) if not claim.is_advice}
    for at, meant in (suspects | roster.near_misses(text)).items():
        words = text[at : at + (3 if meant else 2)]
        if any(name.start <= at < name.end for name in roster.people_in(text)) or words in scene.chapter_text:
            continue
        if meant and words[-1] in _PARTICLES:
            continue
        plain = bool(meant) or text[at] in _ONLY_SURNAMES
        ends_a_word = not meant and text[at - 1 : at].isalpha() and text[at - 1 : at + 1] in scene.chapter_text
        precedes_a_word = text[at + 1 : at + 3] in scene.chapter_text
        if ends_a_word or (precedes_a_word and not plain):
            continue
        expected, replaces = plain or _BEFORE_A_NAME.match(text, at), _likeness_of_place(at, claim, scene, roster)
        if book.first_with(words) or not (expected or replaces >= 3 or _stands_alone(at, text, witness)):
            continue
        before, after = clause_around(text, at, at)
        firm = (plain and not precedes_a_word) or (bool(expected) and replaces >= 2)
        if meant and scene.chapters and not roster.names(meant, scene.chapter_text):
            firm = False  # Ordinary words often come within a character of some name in a large cast.
        verdict: Verdict = "not_found" if firm else "doubtful"
        reason = "原文里没有这个名字" + (f"，相近的是{meant}" if meant else "")
        sure = firm and claim.cited and not before and text[at] in _ONLY_SURNAMES
        end = at + (3 if meant else len(after))  # How long a stranger's name is, nobody can tell.
        yield Finding("name", verdict, claim.text[at : at + 3], reason, scene.closest(text), at, end, sure)
