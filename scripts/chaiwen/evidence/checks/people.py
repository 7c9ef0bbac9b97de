"""Names: that the book has them, and that the person is at the cited place."""

import re
from collections.abc import Iterator

from chaiwen.evidence.claims import Claim
from chaiwen.evidence.finding import Finding, Verdict
from chaiwen.evidence.names import Spelling
from chaiwen.evidence.roster import Word
from chaiwen.evidence.witness import Scene, Witness
from chaiwen.evidence.wording import bare, clause_around, folded, pairs, same_setting

_ONLY_SURNAMES = "刘赵吴郭冯邓曹彭袁蒋蔡魏吕沈卢姚崔谭廖贾韦邹孟邱秦薛尹邵郝龚潘韩宋"
_ALSO_WORDS = "王李张陈孙朱胡唐罗梁黄周林马何高谢叶程傅董萧肖杨徐郑丁苏杜莫欧"
_WORDS = """
王朝 王爷 王府 王国 王法 王牌 王子 王者 王位 王室 王妃 李代 张力 张扬 张嘴 张口 张开 张贴 张罗 张望 张弛 张狂 张榜
陈述 陈年 陈设 陈列 陈情 陈说 陈旧 陈规 孙子 孙女 朱砂 朱笔 胡乱 胡说 胡闹 胡子 胡同 胡编 胡言 唐突 罗列 罗织 罗盘
梁子 黄金 黄昏 黄雀 周围 周旋 周期 周全 周到 周密 周边 周遭 周折 周转 周末 林中 林子 马上 马脚 马虎 马车 马甲 马屁
何时 何处 何以 何况 何必 何人 何等 何种 何在 何去 何为 高潮 高手 高兴 高度 高明 高光 高位 高压 高处 高人 高价 高低
高声 高喊 高峰 高点 高高 高官 高墙 高于 高下 谢绝 谢幕 谢礼 谢过 谢罪 谢恩 程度 程序 董事 徐徐 郑重 肖像 苏醒 杜绝
杜撰 莫名 莫非 莫大 莫测 莫管 萧条 萧瑟 杨柳 丁点 欧洲 欧美 宋朝 宋代 唐朝 唐代 韩国
""".split()  # noqa: SIM905
_BY_ROLE = re.compile("师父|父亲|母亲|丈夫|妻子|那人|神秘人|叙述者")
"""A plot point may have the person without the name."""
_CLAUSE = re.compile("[^，；。]+")
_NAME_LIKE = re.compile(
    rf"(?:[{_ONLY_SURNAMES}]|(?:(?<!\w)|(?<=[被与和向给对替让叫请把跟同问说是了见的]))(?=[{_ALSO_WORDS}])"
    rf"(?!{'|'.join(_WORDS)}).)(?![家氏府宅姓的某老大二三国朝代时军兵人儒])[\u4e00-\u9fff]{{2}}"
)


def listed(name: str, scene: Scene, witness: Witness) -> Finding:
    """For a name that stands in a list or a column of names."""
    words = bare(folded(name))
    passage = next((passage for passage in (*scene.near, *scene.chapters) if words in passage.bare), None)
    if passage or (scene.chapters and Spelling(scene.chapter_text).of(words)):
        return Finding("name", "checked", name, "原文有这个名字", passage)
    if other := witness.book.containing(words):
        if scene.complete and not witness.roster.names(words, scene.chapter_text):
            return Finding("name", "not_found", name, "这一章里没有此人", other[0])
        return Finding("name", "checked", name, "原文别处有这个名字", other[0])
    if any(Spelling(passage.folded).of(words) for passage in witness.book.containing(f"姓{words[:1]}")):
        return Finding("name", "checked", name, "原文分开写了姓和名")
    return Finding("name", "not_found", name, "原文里没有这个名字", scene.closest(words))


def _known(name: Word, claim: Claim, scene: Scene, witness: Witness) -> Finding:
    roster, setting = witness.roster, clause_around(claim.folded, name.start, name.end)

    def finding(verdict: Verdict, reason: str, about: str = claim.folded) -> Finding:
        passage = next((p for p in scene.near if roster.names(about, p.folded)), None) if verdict == "checked" else None
        passage = scene.closest(about) if verdict in ("contradicted", "not_found") else passage
        return Finding("name", verdict, claim.text[name.start : name.end], reason, passage, name.start, name.end)

    gists = [note.gist.folded for note in scene.notes if claim.folded not in note.gist.folded]
    noted = roster.names(name.text, " ".join([*gists, *(note.people for note in scene.notes)]))
    fits = {True: 0, False: 0}
    for gist in gists:
        for other in roster.people_in(gist):
            same = roster.same(name.text, other.text)
            fits[same] = max(fits[same], same_setting(setting, clause_around(gist, other.start, other.end)))
    together = any(
        roster.names(name.text, clause) and setting[1][:3] in clause for clause in _CLAUSE.findall("，".join(gists))
    )
    if fits[False] >= fits[True] + (3 if noted else 2) and not together and (claim.cited or fits[False] > 3):
        return finding("contradicted", "相应的情节点里，这件事说的是另一个人")
    if roster.names(name.text, scene.text):
        return finding("checked", "出处附近有此人", name.text)
    deed = pairs(setting[1])
    told_here = sum(pair in scene.text or any(pair in gist for gist in gists) for pair in deed) >= max(1, len(deed) / 3)
    unnamed = _BY_ROLE.search(" ".join(gists))
    if (
        claim.cited
        and scene.complete
        and told_here
        and not (noted or unnamed or bare(setting[0]) or setting[1].startswith("的"))
    ):
        return finding("not_found", "原文写这件事的地方没有此人")
    return finding("uncheckable", "出处附近没有直接写出这个名字")


def _strangers(claim: Claim, known: list[Word], scene: Scene, witness: Witness) -> Iterator[Finding]:
    """Words that look like names and that the book lacks: a known name misspelt, or a surname with a given name."""
    text, spellings = claim.folded, witness.roster.full_names
    suspects = {found.start(): "" for found in _NAME_LIKE.finditer(text)} if not claim.is_advice else {}
    for at in range(len(text) - 2) if spellings else ():
        meant = spellings.get(f"{text[at]}?{text[at + 2]}") or spellings.get(f"{text[at : at + 2]}?")
        if meant and text[at : at + 3].isalpha():
            suspects[at] = meant
    for at, meant in suspects.items():
        words = text[at : at + (3 if meant else 2)]
        if any(name.start <= at < name.end for name in known) or words in scene.chapter_text:
            continue
        ends_a_word = not meant and text[at - 1 : at].isalpha() and text[at - 1 : at + 1] in scene.chapter_text
        if not ends_a_word and not witness.book.containing(words):
            before, after = clause_around(text, at, at)
            reason = "原文里没有这个名字" + (f"，相近的是{meant}" if meant else "")
            sure = claim.cited and not before and text[at] in _ONLY_SURNAMES
            end = at + (3 if meant else len(after))  # How long a stranger's name is, nobody can tell.
            yield Finding("name", "not_found", claim.text[at : at + 3], reason, scene.closest(text), at, end, sure)


def check(claim: Claim, scene: Scene, witness: Witness) -> Iterator[Finding]:
    known = witness.roster.people_in(claim.folded)
    yield from (_known(name, claim, scene, witness) for name in known)
    yield from _strangers(claim, known, scene, witness)
