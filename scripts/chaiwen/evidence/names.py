"""Which words can name one person, and how the book spells them."""

import re
from collections.abc import Callable
from functools import cache, cached_property

NARRATOR = "叙述者"
"""Stands for a first-person narrator, whom a chapter may never name."""
VARIANTS = "著妳牠祂甚", "着你它他什"
"""Characters that editions exchange and that simplifying leaves alone, and the usual form of each."""

_FORMS_OF_ADDRESS = """
姐姐 妹妹 哥哥 弟弟 叔叔 阿姨 伯伯 舅舅 姑姑 姨妈 爷爷 奶奶 外公 外婆 父亲 母亲 爸爸 妈妈 儿子 女儿 孩子
朋友 兄弟 哥们 姐妹 闺蜜 老同学 同学 老乡 邻居 室友 战友 同事 伙伴
老师 老板 师傅 师父 徒弟 学生 医生 护士 律师 警察 士兵 将军 商人 猎人 农民 工人 新娘 新郎
仆人 侍女 丫鬟 管家 护卫 侍卫 掌柜 小二 店小二 店主 老板娘 伙计 师兄 师弟 师姐 师妹 长老 掌门
臭小子 小丫头 小姑娘 小伙子 少年 少女 青年 老头 老太太 老人 年轻人 中年人 小家伙 小鬼 小娃娃
先生 女士 小姐 少爷 公子 姑娘 大人 阁下 陛下 殿下 王爷 皇上 圣上 家伙 混蛋 废物 蠢货 王八蛋
那人 此人 那家伙 这家伙 某人 路人 过客 陌生人 外人 众人 主角
"""
_POSTS = "科长|处长|局长|秘书|主任|县长|镇长|书记|市长|省长|厅长|董事长|总经理|经理|总监|主管|队长|组长|班长"
_GENERIC = re.compile(
    "|".join(_FORMS_OF_ADDRESS.split())
    + rf"|.|.+们|一[个位名].+|[大二三四五六七八九][哥姐]|(?:政府办|办公室)?(?:(?:副|代理)?(?:{_POSTS}))+"
)
_COURTESY = re.compile("(?:公子|姑娘|师父|老伯|大人|先生|小姐)$")


@cache
def _converter() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


@cache
def _simple(character: str) -> str:
    return _converter()(character)[:1] or character


def simplified(text: str) -> str:
    """Converts character by character, so that positions stay as they were."""
    return "".join(map(_simple, text))


def is_generic(name: str) -> bool:
    return bool(_GENERIC.fullmatch(simplified(name)))


def bare_alias(alias: str) -> str:
    """The alias without a closing courtesy title."""
    return alias[: found.start()] if (found := _COURTESY.search(simplified(alias))) else alias


class Spelling:
    """Finds words in a text, whether either is in traditional or simplified characters."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _simplified(self) -> str:
        return simplified(self._text)

    def of(self, word: str) -> str | None:
        """A full name also counts when the text gives it in halves, as in 姓卞，名叫阿橹."""
        if word in self._text:
            return word
        simple = simplified(word)
        if (start := self._simplified.find(simple)) >= 0:
            return self._text[start : start + len(word)]
        for cut in (1, 2):
            introduction = (
                f"姓({re.escape(simple[:cut])})[^。]{{0,12}}?[名叫唤号字讳][^。]{{0,5}}?({re.escape(simple[cut:])})"
            )
            if simple[cut:] and (found := re.search(introduction, self._simplified)):
                return "".join(self._text[slice(*found.span(half))] for half in (1, 2))
        return None
