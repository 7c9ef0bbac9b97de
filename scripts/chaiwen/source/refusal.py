"""Stop, rather than pass on a split that cannot be right."""

import re
from collections.abc import Sequence
from statistics import median

from chaiwen.errors import InputError
from chaiwen.source.heading import Clarity, Heading
from chaiwen.source.model import Aside, Section
from chaiwen.source.text import Lines

_LONGEST_USUAL = 40_000
_LONGEST = 200_000
_LONGEST_BLURB, _LONGEST_PREFACE = 3_000, 8_000
"""Text before the first heading, where there are very few chapters and where there are more."""
_SHORT_LINE = re.compile(r"^[^\S\n]*+(?=.{0,9}\w)([^\s。，“「][^\n。，“「]{0,29})(?<![：:！？…”」])$", re.MULTILINE)
_SHOWN = 12


def is_credible(sections: Sequence[Section], asides: Sequence[Aside]) -> bool:
    sizes = [section.chars for section in sections]
    front = sum(aside.chars for aside in asides if aside.kind == "front")
    usual = median(sizes)
    longest_front = _LONGEST_BLURB if len(sizes) <= 3 else max(sum(sizes), _LONGEST_PREFACE)
    return usual <= _LONGEST_USUAL and max(sizes) <= _LONGEST and front <= longest_front


def no_convention(text: str, candidates: Sequence[Heading], pattern: str | None) -> InputError:
    opening = (
        f"按 --pattern {pattern} 没有切出任何有正文的章节。"
        if pattern
        else "没能认出这本书的章节标题。为免拆错，先停在这里，还没有产生任何费用。"
    )
    likely = {h.start: text[h.start : h.end] for h in candidates[:1000] if h.clarity >= Clarity.FAIR}
    shown = dict(list(likely.items())[: _SHOWN // 2])
    for match in _SHORT_LINE.finditer(text):
        if len(shown) >= _SHOWN:
            break
        shown.setdefault(match.start(), match[1])
    lines = Lines(text)
    rows = [f"  第 {lines.at(start)} 行：{' '.join(shown[start].split())[:40]}" for start in sorted(shown)]
    return InputError(
        "\n".join(
            [
                opening,
                *(["这些行比较像标题：", *rows] if rows else ["全文没有像标题的短行。"]),
                "请用 --pattern 写出标题行的样子（正则表达式），例如 --pattern '^【.+】$'。",
                "如果只有一章，在开头加一行“第1章”即可；如果文字是乱码，请用 --encoding 指定编码。",
            ]
        )
    )
