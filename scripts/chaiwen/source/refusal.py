"""Stop, rather than pass on a split that cannot be right."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import median

from chaiwen.errors import InputError
from chaiwen.source.heading import Clarity, Heading, in_order
from chaiwen.source.model import Outline
from chaiwen.source.shapes import Shape, short_lines
from chaiwen.source.text import Lines

_LONGEST_USUAL = 40_000
_LONGEST = 200_000
_LONGEST_BLURB, _LONGEST_PREFACE = 3_000, 8_000
"""Text before the first heading, where there are very few chapters and where there are more."""
_WORDS_ALONE = re.compile(r"(?=.{0,9}\w)[^，“「：！？…]+")
_SHOWN = 12
_LONGEST_PATTERN = 200
"""A longer one is mostly exceptions, and so describes no convention."""


def is_credible(outline: Outline) -> bool:
    sizes = [section.chars for section in outline.sections]
    front = sum(aside.chars for aside in outline.asides if aside.kind == "front")
    usual = median(sizes)
    longest_front = _LONGEST_BLURB if len(sizes) <= 3 else max(sum(sizes), _LONGEST_PREFACE)
    return usual <= _LONGEST_USUAL and max(sizes) <= _LONGEST and front <= longest_front


def no_convention(text: str, candidates: Sequence[Heading], pattern: str | None, shape: Shape | None) -> InputError:
    opening = (
        f"按 --pattern {pattern} 没有切出任何有正文的章节。"
        if pattern
        else "没能认出这本书的章节标题。为免拆错，先停在这里，还没有产生任何费用。"
    )
    if shape and len(shape.pattern) <= _LONGEST_PATTERN:
        shown = shape.titles[:_SHOWN]
        advice = (
            f"这样的行共有 {len(shape.titles)} 处。如果它们就是章节标题，请在命令后面加上下面这一行，再运行一次：\n"
            f"  --pattern '{shape.pattern}'"
        )
    else:
        shown = _likeliest(text, candidates)
        advice = "请在每章开头加一行“第1章”“第2章”这样的标题，或用 --pattern 写出标题行的样子（正则表达式）。"
    lines = Lines(text)
    rows = [f"  第 {lines.at(h.start)} 行：{' '.join(text[h.start : h.end].split())[:40]}" for h in shown]
    return InputError(
        "\n".join(
            [
                opening,
                *(["这些行比较像标题：", *rows] if rows else ["全文没有像标题的短行。"]),
                advice,
                f"各章多在 {_LONGEST_USUAL // 10_000} 万字以上也算没认对；确实这么长，请用 --pattern 指明。",
                "如果只有一章，在开头加一行“第1章”，或加上 --pattern draft；如果文字是乱码，请用 --encoding 指定编码。",
            ]
        )
    )


def _likeliest(text: str, candidates: Sequence[Heading]) -> Sequence[Heading]:
    numbered = (heading for heading in candidates if heading.clarity >= Clarity.FAIR)
    short = (line for line in short_lines(text) if _WORDS_ALONE.fullmatch(line.title))
    return in_order([*islice(numbered, _SHOWN // 2), *islice(short, _SHOWN)])[:_SHOWN]
