"""A chapter's summary, whichever form it came in, with its value lists and limits."""

from dataclasses import dataclass
from functools import lru_cache

KINDS = ("转折点", "信息揭示", "冲突", "解决", "铺垫", "行动", "对话", "状态变化")
THEMES = ("爱情", "亲情", "友情", "权力", "金钱", "成长", "复仇", "悬念", "搞笑", "热血", "日常", "其他")
TONES = ("紧张", "轻松", "悲伤", "热血", "爽", "甜", "温馨", "恐怖", "压抑", "其他")
TECHNIQUES = ("铺垫后置", "反应层放大", "信息差", "对比锚点", "延迟揭示", "身体反应", "小目标嵌套", "其他")
EFFECTS = ("好奇", "期待", "压抑", "爽", "心疼", "紧张", "甜", "热血", "其他")
IMPORTANCE = ("major", "supporting", "minor")
PACES = ("慢铺垫", "快冲突", "爽点爆发", "悬念留白")
HOOKS = ("危机", "悬念", "反转", "期待", "抉择", "情绪", "平收")

NOTHING = "无"
FEWEST_POINTS = 10
MOST_POINTS = 40
MOST_QUOTES = 8
LONGEST_QUOTE = 400
LONGEST_TITLE = 15


def fewest_points(chars: int) -> int:
    return max(1, min(FEWEST_POINTS, chars // 100))


@lru_cache(maxsize=4096)
def wanted_points(chars: int) -> tuple[int, int]:
    """The density asked of the model: a point for every 150 to 200 characters."""
    low, high = (max(fewest_points(chars), min(MOST_POINTS, round(chars / each))) for each in (200, 150))
    return low, high


@dataclass(frozen=True, slots=True)
class Point:
    number: int
    title: str
    kind: str
    event: str
    people: tuple[str, ...]
    place: str
    item: str
    time: str
    theme: str
    tone: str
    span: tuple[int, int] | None = None
    """Its first and last paragraph. Other tools' summaries have none."""
    quote: str = ""
    locator: str = ""

    @property
    def gist(self) -> str:
        """Some tools' points have a title and no sentence."""
        return self.event or self.title


@dataclass(frozen=True, slots=True)
class Expansion:
    information: str
    method: str
    technique: str
    effect: str
    reuse: str


@dataclass(frozen=True, slots=True)
class Formula:
    emotion: str
    rhythm: str
    structure: str
    technique: str
    hook: str


FORMULA_LABELS = ("情绪流向", "节奏配比", "本章结构公式", "本章核心技巧", "卡点与伏笔")


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    importance: str
    aliases: tuple[str, ...]
    performance: str


@dataclass(frozen=True, slots=True)
class Summary:
    synopsis: str
    events: tuple[str, ...]
    expansions: tuple[Expansion, ...]
    formula: Formula
    cast: tuple[Mention, ...]
    points: tuple[Point, ...]
    skipped: int = 0
    """Passages that the model declined to analyse."""
