"""Holds an extraction to the prose: gives each fact its line, adopts aliases, and warns of what the prose lacks."""

import re
from collections.abc import Iterator
from typing import Any

from chaiwen.evidence.amounts import amounts_in
from chaiwen.evidence.names import Spelling, is_generic, simplified
from chaiwen.evidence.wording import folded, pairs, shared
from chaiwen.ledger.home import Json
from chaiwen.ledger.references import Cast
from chaiwen.ledger.rows import OWNER
from chaiwen.ledger.schema import ADOPTED, CHARACTER, DOUBTFUL, ENTITY_TYPES, THREAD_EVENTS
from chaiwen.ledger.values import LIFE, is_nothing

_ANYONE = re.compile(
    "自己|人家|对方|大家|彼此|别人|他人|本人|老子|老娘|老夫|老身|老朽|老衲|贫[僧道尼]|在下|小的|奴[婢家才]|属下|[洒咱哀]家|寡人"
    "|本[座官王宫尊帝]|[他她它]俩|[两二三]人|[这那][个位].*|[男女]人|[男女]子|老者|前辈|晚辈|师[叔伯尊祖爷]|东家|主人|夫人|婆婆"
)
"""Pronouns, and forms of address that `is_generic` lets through."""
_WORDS_OF = ("new", "content", "rule_content", "name")
_LEAST_SHARE = 0.15
"""Of a value's pairs of characters, which the prose must have."""
_SHORT, _MOST_CHARACTERS = 6, 0.7
"""A longer value may be put in other words, if the prose has most of its characters."""


def names_one(word: str) -> bool:
    return not (is_generic(word) or _ANYONE.fullmatch(simplified(word)))


def introduce_newcomers(extraction: Json, cast: Cast, text: str) -> list[str]:
    """A sure appearance introduces an unknown id, if it gives a type and names of the prose that nobody has yet."""
    warnings = []
    for seen in extraction["entities_appeared"]:
        if cast.name(seen["id"]) or seen.get("type") not in ENTITY_TYPES or seen.get("confidence", 0) <= ADOPTED:
            continue
        names = [name for name in map(str.strip, seen.get("mentions", ())) if name and names_one(name)]
        if names and names[0] in text and not any(map(cast.called, names)):
            extraction["entity_deltas"].insert(0, cast.introduce(seen["id"], seen["type"], names[0]))
            warnings.append(f"账本里原先没有「{names[0]}」，已记为新的{seen['type']}。")
    return warnings


def _is_number(value: object) -> bool:
    """A change from one number to another may have been worked out."""
    return any(amount.start == 0 for amount in amounts_in(str(value)))


class Grounding:
    def __init__(self, text: str, cast: Cast, lately: set[str]) -> None:
        """Those who appeared `lately` may go by 师父 or 他 alone."""
        self._cast, self._spelling, self._text = cast, Spelling(text), folded(text)
        self._lines = self._text.split("\n")
        self._named = set(lately)
        self.aliases: list[tuple[str, str]] = []
        self.warnings: list[str] = []

    def examine(self, extraction: Json) -> None:
        self._named.update(entity for scene in extraction["scenes"] for entity in scene["characters"])
        for seen in extraction["entities_appeared"]:
            self._mentions(seen["id"], seen.get("mentions", []), seen.get("confidence", 1))
        for delta in extraction["entity_deltas"]:
            self._mentions(delta["entity_id"], delta["payload"].get("aliases", []), 1)
        for delta in extraction["state_deltas"]:
            self._fact(delta, delta["entity_id"], delta)
        for event in extraction["accepted_events"]:
            self._fact(event, None if event["event_type"] in THREAD_EVENTS else event["subject"], event["payload"])
        for index, scene in enumerate(extraction["scenes"], 1):
            if not scene.get("start_line", 0) <= scene.get("end_line", len(self._lines)) <= len(self._lines):
                self.warnings.append(f"第 {index} 个场景的行号和正文（共 {len(self._lines)} 行）对不上。")

    def _speaks_of(self, entity: str, names: list[str]) -> bool:
        """What has no name in the book goes by a description, as in 灌铅铁球, and the prose has only its parts."""
        descriptions = (name for name in names if len(name) > 3 or self._cast.type(entity) != CHARACTER)
        in_parts = (sum(c in self._text for c in name) >= 0.6 * len(name) for name in descriptions)
        return entity in self._named or any(name in self._text for name in names) or any(in_parts)

    def _mentions(self, entity: str, mentions: list[str], confidence: float) -> None:
        name, said = self._cast.name(entity), "、".join(mentions)
        if confidence < DOUBTFUL:
            self.warnings.append(f"「{said}」是不是{name}很没把握（{confidence}），没有算作出场或别名，请作者确认。")
            return
        if confidence <= ADOPTED:
            self.warnings.append(f"把「{said}」当作{name}，把握不大（{confidence}），没有记为别名。")
        for mention in filter(None, map(str.strip, mentions)):
            if not (spelled := self._spelling.of(mention)):
                self.warnings.append(f"正文里没有「{mention}」，没有记为{name}的别名。")
                continue
            self._named.add(entity)
            if confidence > ADOPTED and names_one(mention):
                self.aliases += [(mention, entity), (spelled, entity)]

    def _fact(self, item: Json, entity: str | None, about: Json) -> None:
        names = [folded(word) for word in self._cast.words_for(entity)] if entity else []
        said: Any = next((about[key] for key in _WORDS_OF if key in about), "")
        words = folded(said if isinstance(said, str) else "")
        if not 0 < item.get("line", 0) <= len(self._lines):
            item.pop("line", None)
            item |= self._likeliest(pairs(words), entity)
        field = str(about.get("field", ""))
        label = f"{self._cast.name(entity)}的" if entity else ""
        if entity and not self._speaks_of(entity, names):
            self.warnings.append(f"正文里没有提到{self._cast.name(entity)}，却记了有关的事实。")
        elif "artifact_id" in about:
            self.warnings += [] if self._speaks_of(about["artifact_id"], [words]) else [f"正文里没有提到{said}。"]
        elif field != OWNER and not LIFE.search(field) and not (_is_number(about.get("old")) and _is_number(words)):
            self.warnings += [f"{label}「{said}」{lack}，请核对。" for lack in self._lacks(words, field)]

    def _likeliest(self, wanted: set[str], entity: str | None) -> Json:
        """By this chapter's own names alone, or the line would depend on which chapters were committed first."""
        names = [folded(word) for word, meant in self.aliases if meant == entity]
        names += [folded(name) for meant, name in self._cast.introduced.items() if meant == entity]
        scores = [2 * shared(wanted, line) + any(name in line for name in names) for line in self._lines]
        return {"line": scores.index(max(scores)) + 1} if any(scores) else {}

    def _lacks(self, words: str, field: str) -> Iterator[str]:
        """The value may be the agent's own word, as in 味觉.甜 = 失去, if the prose speaks of the field."""
        wanted = {pair for pair in pairs(words) if not pair.isascii()}
        if measured := [amount for amount in amounts_in(words) if not (amount.vague or amount.is_count)]:
            told = {amount.value for amount in amounts_in(self._text)}
            if any(amount.value not in told for amount in measured):
                yield "里的数目正文里没有"
        elif wanted and not is_nothing(words) and shared(wanted, self._text) < _LEAST_SHARE * len(wanted):
            topic = "" if field.isascii() else folded(field)
            parts = [*re.split("[、，]", words), *topic.split("."), *pairs(topic)]
            reworded = len(words) > _SHORT and sum(c in self._text for c in words) >= _MOST_CHARACTERS * len(words)
            if not reworded and not any(part in self._text for part in parts if part):
                yield "在正文里找不到依据"
