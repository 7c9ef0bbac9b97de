"""What a state's values mean: whether two agree, and whether one says that its holder is dead."""

import json
import re
import unicodedata
from collections.abc import Iterable
from sqlite3 import Row
from typing import Any

from chaiwen.evidence.amounts import amounts_in
from chaiwen.evidence.wording import folded
from chaiwen.ledger.home import worded
from chaiwen.ledger.state import leaves, nested, overlap

LIFE = re.compile(r"(?:^|\.)(?:status|state|life|life_status|(?:is_)?(?:alive|dead)|状态|生死|存活)(?:\.current)?$")
_DEAD = re.compile(
    r"(?!.*(?:假死|诈死|装死|[濒垂未不没生]死|险|差点|疑|复活|重生|魂|undead))"
    r".*(?:死亡|已死|已故|身亡|去世|[病亡身]故|阵亡|[战身病处]死|陨落|殒命|牺牲|被杀|^死了?$|\bdead\b|deceased|\bdied\b)"
)
_NOTHING = ("", "无", "无主", "未知", "不明", "none", "unknown", "null")


def _plain(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "、".join(map(worded, parts))
    text = folded(unicodedata.normalize("NFKC", text)).lower()
    for amount in reversed(amounts_in(text)):
        text = f"{text[: amount.start]}{amount.value:.12g}{amount.unit}{text[amount.end :]}"
    return "".join(text.split()).rstrip("。")


def is_nothing(value: Any) -> bool:
    return value is None or _plain(value) in _NOTHING


def is_unsaid(value: Any) -> bool:
    """An `old` like this makes no claim."""
    return value is None or _plain(value) in ("", "未知", "不明", "unknown")


def agree(one: Any, other: Any) -> bool:
    """三股 is 3股, a list's order is free, and 筑基 does not contradict 筑基后期."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return all(agree(one[key], other[key]) for key in one.keys() & other.keys())
    short, long = sorted((_plain(one), _plain(other)), key=len)
    if set(re.split("[、,]", short)) == set(re.split("[、,]", long)):
        return True
    rest = long[len(short) :]
    goes_on = short[-1:].isascii() and bool(re.match(r"[\x00-\x7f]", rest))
    return bool(short) and long.startswith(short) and not goes_on and not re.search("[、,]", rest)


def says_dead(field: str, value: Any) -> bool:
    if not LIFE.search(field):
        return False
    if isinstance(value, bool):
        return value == field.endswith("dead")
    return isinstance(value, str) and bool(_DEAD.match(folded(value).lower()))


def death(changes: Iterable[Row]) -> Row | None:
    """Of an entity's standing changes, the one that leaves it dead."""
    changes = [c for c in changes if LIFE.search(c["field"]) or c["new"].startswith("{")]
    for field, value in leaves(nested(changes)):
        if says_dead(field, value):
            return next(change for change in reversed(changes) if overlap(change["field"], field))
    return None


def revives(change: Row) -> bool:
    """A return from the dead must own up to the death, or say what it is."""
    old, new = json.loads(change["old"]), json.loads(change["new"])
    explained = says_dead(change["field"], old) or re.search("复活|复生|重生|假死|诈死|未死|魂", str(new))
    return bool(LIFE.search(change["field"]) and explained) and not says_dead(change["field"], new)
