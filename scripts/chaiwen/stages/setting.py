"""Stage 4a: the world, its powers and its factions. Long books are read in windows, whose answers are then combined."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from pydantic import Field

from chaiwen.evidence.names import Spelling
from chaiwen.library.book import Book
from chaiwen.stages.forms import Cited, Form, Name, PointId, Text, form_job
from chaiwen.stages.job import Job
from chaiwen.stages.opening import Impersonal
from chaiwen.stages.packets import size, within
from chaiwen.stages.pages import Page, file_names, page
from chaiwen.stages.story import Story
from chaiwen.stages.windows import WINDOW, span_label

BACKGROUND = "设定/世界观/背景设定.md"
SETTING_WINDOW = 3 * WINDOW
"""Wider than a plot window, since only some points tell of the setting."""
FAN_IN = 5
OWN_FILE = 200
"""A topic with fewer characters than this stays in 背景设定.md."""


class Entry(Form):
    name: Name
    detail: Cited


def promotion(person: str) -> str:
    return f"{person}晋升为"


class Step(Form):
    person: Name
    rank: Name
    point: PointId

    def implied(self, field: str) -> str:
        return promotion(self.person) if field == "rank" else ""


class Power(Form):
    overview: Cited
    ranks: list[Entry]
    steps: list[Step]


class Edge(Form):
    """The protagonist's golden finger."""

    type: Name
    name: Name
    description: Cited
    mechanism: Cited
    limits: Text
    abilities: Annotated[list[Cited], Field(min_length=1)]


class Faction(Form):
    name: Name
    type: Name
    people: list[Name]
    stance: Cited
    relations: Text
    events: list[Cited]


class Setting(Form):
    type: Name
    background: Cited
    rules: list[Cited]
    special: list[Cited]
    power: Power | None = None
    places: list[Entry]
    edge: Edge | None = None
    factions: list[Faction]
    impersonal: Impersonal | None = None

    @property
    def ranks(self) -> list[str]:
        return [entry.name for entry in self.power.ranks] if self.power else []


def _named_in(sections: dict[str, list[str]]) -> Callable[[Setting], Iterator[str]]:
    def check(setting: Setting) -> Iterator[str]:
        spelling = Spelling("\n".join(line for lines in sections.values() for line in lines))
        names = [name for faction in setting.factions for name in (faction.name, *faction.people)]
        names += [*(entry.name for entry in setting.places), *setting.ranks]
        yield from (f"「{name}」没有在材料里出现过，名称要照材料的写法" for name in names if not spelling.of(name))

    return check


def setting_job(index: int, story: Story) -> Job[Setting]:
    points = story.point_lines(42_000, preferred=lambda point: point.kind in ("信息揭示", "状态变化", "转折点"))
    places = dict.fromkeys(point.place for point in story.points.values() if point.place)
    sections = {
        "各章概要": story.synopsis_lines(8_000),
        "出现过的地点": within(2_000, (f"- {place}" for place in places)),
        "情节点": points,
    }
    label = f"设定（{span_label(story)}）"
    return form_job(f"setting-{index}", "4a", label, Setting, sections, story.points, _named_in(sections))


def combine_job(level: int, index: int, story: Story, parts: Sequence[Setting]) -> Job[Setting]:
    sections = {f"分段整理 {n}": within(55_000 // len(parts), part.lines()) for n, part in enumerate(parts, 1)}
    job_id = f"setting-{level}-{index}"
    return form_job(job_id, "4a", "设定汇总", Setting, sections, story.points, _named_in(sections))


def _chars(value: object) -> int:
    """How much a reader gets: the values, without the field names."""
    if isinstance(value, Form):
        return _chars([item for _, item in value])
    return sum(map(_chars, value)) if isinstance(value, list) else size([value]) if isinstance(value, str) else 0


def setting_pages(book: Book, setting: Setting | None) -> dict[str, Page]:
    if setting is None:
        return {}
    large = [faction for faction in setting.factions if _chars(faction) >= OWN_FILE]
    own = {"power": _chars(setting.power) >= OWN_FILE, "places": _chars(setting.places) >= OWN_FILE}
    small = [faction for faction in setting.factions if faction not in large]
    pages = {
        BACKGROUND: page("background", book=book, setting=setting, own=own, factions=small),
        "设定/世界观/金手指.md": page("edge", edge=setting.edge),
    }
    if own["power"]:
        pages["设定/世界观/力量体系.md"] = page("power", setting=setting, level="#")
    if own["places"]:
        pages["设定/世界观/地理.md"] = page("places", setting=setting, level="#")
    for faction, name in zip(large, file_names(faction.name for faction in large), strict=True):
        pages[f"设定/势力/{name}"] = page("faction", faction=faction, level="#")
    return pages
