"""Answers for the cast, the setting and the style."""

import re

from chaiwen.stages import baseline, cast, profiles, relations, setting, style
from standin.reading import FILLER, listed

FORMS = {
    "cast": cast.Identities,
    "setting": setting.Setting,
    "profiles": profiles.Profiles,
    "relations": relations.Relations,
    "baseline": baseline.Comparison,
    "style": style.Style,
}


def _cast(answer, packet, points):
    answer["people"][0] |= {"name": listed(packet, "名单")[0], "aliases": []}


def _setting(answer, packet, points):
    """Its names must be in the book: it borrows one from an event, or from the parts that it combines."""
    found = re.search(r'记下(\w)|"name":"(\w)"', packet)
    name = found[1] or found[2]
    for entry in (answer["power"]["ranks"][0], answer["places"][0], answer["factions"][0]):
        entry["name"] = name
    answer["factions"][0] |= {"people": [], "events": answer["factions"][0]["events"] * 2}
    answer["places"] *= 3
    answer["power"]["ranks"] *= 2


def _profiles(answer, packet, points):
    answer["profiles"] = [answer["profiles"][0] | {"name": name} for name in listed(packet, "要写档案的人物")]


def _relations(answer, packet, points):
    answer["relations"][0] |= dict(zip(("subject", "object"), listed(packet, "人物"), strict=False))


def _baseline(answer, packet, points):
    file, line = re.search(r"^## 已有文件 (.*)\n> (.*)", packet, re.MULTILINE).groups()
    answer["differences"][0] |= {"file": file, "existing": line}


def _style(answer, packet, points):
    offered = re.findall(r"^## 片段 (\d+)", packet, re.MULTILINE)
    answer["choices"] = [{"sample": int(number), "lesson": FILLER} for number in offered[:6]]


PARTICULARS = {
    "cast": _cast,
    "setting": _setting,
    "profiles": _profiles,
    "relations": _relations,
    "baseline": _baseline,
    "style": _style,
}
WHOLE = {}
