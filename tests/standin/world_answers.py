"""Answers for the cast, the setting and the style."""

import re

from chaiwen.stages import baseline, cast, notes, profiles, relations, setting, style
from standin.reading import FILLER, section

FORMS = {
    "cast": cast.Identities,
    "setting": setting.Setting,
    "notes": notes.Notes,
    "profiles": profiles.Profiles,
    "relations": relations.Relations,
    "baseline": baseline.Comparison,
    "style": style.Style,
}


def _listed(packet, heading):
    """A namesake's label belongs to the name; a tier does not."""
    return re.findall(r"^- (.+?)(?=｜|$|（(?:主角|反派|核心配角|功能角色))", section(packet, heading), re.MULTILINE)


def _cast(answer, packet, points):
    answer["people"][0] |= {"name": _listed(packet, "名单")[0], "namesake": None, "aliases": []}


def _setting(answer, packet, points):
    """Its names must be in the book: it borrows one from an event, or from the parts that it combines."""
    found = re.search(r'记下(\w)|"name":"(\w+)"', packet)
    name = found[1] or found[2]
    for entry in (answer["power"]["ranks"][0], answer["places"][0], answer["factions"][0]):
        entry["name"] = name
    answer["factions"][0] |= {"people": [], "events": answer["factions"][0]["events"] * 2}
    answer["power"]["ranks"] *= 2
    answer["places"] = [place | {"detail": (place["detail"] * 3)[-1990:]} for place in answer["places"][:1]]
    if "分段整理" in packet:
        answer["power"]["steps"] = []


def _notes(answer, packet, points):
    answer["people"] = [answer["people"][0] | {"name": name} for name in _listed(packet, "人物")]
    _relations(answer, packet, points)


def _profiles(answer, packet, points):
    answer["profiles"] = [answer["profiles"][0] | {"name": name} for name in _listed(packet, "要写档案的人物")]


def _relations(answer, packet, points):
    answer["relations"][0] |= dict(zip(("subject", "object"), _listed(packet, "人物"), strict=False))


def _baseline(answer, packet, points):
    file, line = re.search(r"^## 已有文件 (.*)\n> (.*)", packet, re.MULTILINE).groups()
    answer["differences"][0] |= {"file": file, "existing": line}


def _style(answer, packet, points):
    offered = re.findall(r"^## 片段 (\d+)", packet, re.MULTILINE)
    answer["choices"] = [{"sample": int(number), "lesson": FILLER} for number in offered[:6]]


PARTICULARS = {
    "cast": _cast,
    "setting": _setting,
    "notes": _notes,
    "profiles": _profiles,
    "relations": _relations,
    "baseline": _baseline,
    "style": _style,
}
WHOLE = {}
