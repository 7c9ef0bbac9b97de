"""Numbers with their units, read so that 三千两, 3000两 and 3千两 are one amount."""

import re
from functools import lru_cache
from typing import NamedTuple

from chaiwen.source.numerals import value_of

MEASURES = frozenset(
    "两 文 贯 吊 元 金币 银币 铜币 铜板 灵石 积分 丈 尺 寸 里 米 公里 厘米 斤 公斤 吨 亩 岁".split()  # noqa: SIM905
)
"""An analyst has no use of his own for these, so they come from the book."""
TIMES = frozenset(("年", "天", "个月", "时辰", "小时", "分钟", "息", "初"))
"""These he may have worked out."""
_COUNTERS = "个位名人条口只头匹把块枚颗粒张碗坛杯件座间家户次回趟遍下声句行步场股倍级阶品层重道根辆艘本封份担袋箱桌副种"
_SAME_UNIT = {"日": "天", "载": "年", "个时辰": "时辰", "个小时": "小时", "块钱": "元", "千克": "公斤"}
_UNITS = "|".join(sorted({*MEASURES, *TIMES - {"初"}, *_SAME_UNIT, *_COUNTERS}, key=lambda unit: (-len(unit), unit)))
_HAN = "零〇一二三四五六七八九十百千万亿廿卅"
_AMOUNT = re.compile(
    rf"(?=[\d两{_HAN}])(?P<numeral>\d{{1,12}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,4}})?[百千万亿]{{0,2}}"
    rf"|[廿卅][一二三四五六七八九]?|[两{_HAN}](?:(?!一[早起定直样齐共并旦])[{_HAN}]|两(?=[百千万亿])){{0,24}})"
    rf"(?P<about>[多来余几]?) ?(?P<unit>(?!日[落出])(?:{_UNITS}))?"
)
_RANGE = re.compile("[一两二三四五六七八][二三四五六七八九](?![零〇一二三四五六七八九])")
_IDIOMS = re.compile(
    "火冒三丈|垂涎三尺|半斤八两|四两拨千斤|十万八千里|三寸不烂|一落千丈|一泻千里|三年五载|三天两头|三长两短"
)
_PLACES = {"百": 100, "千": 1_000, "万": 10**4, "亿": 10**8}


class Amount(NamedTuple):
    start: int
    end: int
    value: float
    unit: str
    """Empty for a bare number."""
    rough: bool
    """As in 三百多 or 近三百."""
    vague: bool
    """As in 两三行, 第三, 千里 or an idiom: nothing that a book could contradict."""

    @property
    def is_count(self) -> bool:
        return self.unit not in MEASURES and self.unit not in TIMES

    def agrees(self, told: "Amount") -> bool:
        """Whether the book's `told` bears this one out. Counting words are interchangeable, and may be left out."""
        left_out = not (self.unit and told.unit) and told.value > 10
        units = self.unit == told.unit or (told.is_count and self.is_count) or left_out
        return units and abs(self.value - told.value) <= (0.25 * self.value if self.rough else 0)


@lru_cache(maxsize=4096)
def _value(numeral: str) -> float | None:
    if numeral[0].isdecimal():
        digits = numeral.rstrip("百千万亿")
        value = float(digits.replace(",", ""))
        for place in numeral[len(digits) :]:
            value *= _PLACES[place]
        return round(value, 4)
    for place in "亿万":
        high, found, low = numeral.partition(place)
        if found:
            upper, lower = _value(high or "一"), _value(low or "零")
            if upper is None or lower is None:
                return None
            return upper * _PLACES[place] + (lower * _PLACES[place] / 10 if len(low) == 1 and lower < 10 else lower)
    return value_of(numeral)


def amounts_in(text: str) -> list[Amount]:
    """`text` is in simplified characters."""
    amounts = []
    for found in _AMOUNT.finditer(text):
        start, end = found.span()
        numeral, unit = found["numeral"], _SAME_UNIT.get(found["unit"], found["unit"] or "")
        if (value := _value(numeral)) is None:
            continue
        before = text[max(0, start - 2) : start]
        if before.endswith("初") and value <= 10 and not before.endswith(("当初", "起初", "最初")):
            start, end, unit = start - 1, found.end("numeral"), "初"
        vague = (
            before.endswith(("第", "几", "数", "之", "-", "~", "–"))
            or text.startswith(("-", "~", "–", "%", "/"), end)
            or numeral[0] in _PLACES
            or (found[0] in ("一两", "三两") and text[end : end + 1] in _COUNTERS + "天年")
            or bool(_RANGE.search(numeral) or _IDIOMS.search(text, max(0, start - 4), end + 4))
        )
        rough = bool(found["about"]) or before.endswith(("近", "约", "不到", "超过", "不足"))
        rough = rough or text.startswith(("左右", "上下", "出头", "多", "有余", "以上", "以下"), end)
        amounts.append(Amount(start, end, value, unit, rough, vague))
    return amounts
