"""The files under 设定/."""

from collections.abc import Iterator

from chaiwen.library.book import Book
from chaiwen.stages.forms import Form
from chaiwen.stages.packets import size
from chaiwen.stages.pages import Page, file_names, page
from chaiwen.stages.setting.forms import Setting, Step

BACKGROUND = "设定/世界观/背景设定.md"
OWN_FILE = 200
"""A topic with fewer characters than this stays in 背景设定.md."""


def _ladder(book: Book, setting: Setting) -> Iterator[tuple[Step, int | None]]:
    """Each step, with the number of chapters since that person's last."""
    positions, last = {chapter.number: n for n, chapter in enumerate(book.chapters)}, dict[str, int]()
    for step in sorted(setting.power.steps if setting.power else (), key=lambda step: positions[step.point.chapter]):
        now = positions[step.point.chapter]
        yield step, now - last[step.person] if step.person in last else None
        last[step.person] = now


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
    ladder = list(_ladder(book, setting))
    pages = {
        BACKGROUND: page("background", book=book, setting=setting, own=own, factions=small, ladder=ladder),
        "设定/世界观/金手指.md": page("edge", edge=setting.edge),
    }
    if own["power"]:
        pages["设定/世界观/力量体系.md"] = page("power", setting=setting, ladder=ladder, level="#")
    if own["places"]:
        pages["设定/世界观/地理.md"] = page("places", setting=setting, level="#")
    for faction, name in zip(large, file_names(faction.name for faction in large), strict=True):
        pages[f"设定/势力/{name}"] = page("faction", faction=faction, level="#")
    return pages
