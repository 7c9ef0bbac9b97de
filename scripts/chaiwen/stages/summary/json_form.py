"""The extractor's `OUTPUT_MODE: json` answer."""

import re

from chaiwen.stages.forms import Form, read_form
from chaiwen.stages.markdown import one_line
from chaiwen.stages.summary.fields import emotion_flow, names, optional
from chaiwen.stages.summary.model import PACES, Expansion, Formula, Mention, Point, Summary


class _Expansion(Form):
    key_information: str
    expansion: str
    technique: str
    reader_effect: str
    reuse_note: str


class _Emotion(Form):
    start: str
    build: str
    turn: str
    close: str


class _Rhythm(Form):
    slow_setup: str
    fast_conflict: str
    payoff: str
    hook_space: str


class _Formula(Form):
    emotion_flow: _Emotion
    rhythm_ratio: _Rhythm
    structure_formula: list[str]
    core_technique: str
    hook_and_foreshadowing: str


class _Character(Form):
    name: str
    importance: str
    aliases: list[str]
    performance: str


class _Point(Form):
    title: str
    event: str
    type: str
    characters: list[str]
    location: str | None = None
    item: str | None = None
    time: str | None = None
    quote: str | None = None
    quote_locator: str | None = None
    themes: list[str]
    tone: str


class JsonSummary(Form):
    summary: str
    key_events: list[str]
    key_information_expansion: list[_Expansion]
    chapter_formula: _Formula
    characters: list[_Character]
    plot_points: list[_Point]


def _point(number: int, point: _Point) -> Point:
    place, item, time, quote, locator = (
        optional(one_line(text or ""))
        for text in (point.location, point.item, point.time, point.quote, point.quote_locator)
    )
    people, theme = names(",".join(point.characters)), "".join(point.themes[:1])
    described = point.title, point.type, point.event, people, place, item, time, theme, point.tone
    return Point(number, *described, quote=quote, locator=locator)


def is_json(answer: str) -> bool:
    """An object that only reports an error is no attempt at a summary."""
    return bool(re.match(r'\{(?!\s*"error")', answer))


def read_json(answer: str) -> Summary:
    form = read_form(JsonSummary, answer)
    formula = form.chapter_formula
    return Summary(
        synopsis=form.summary,
        events=tuple(form.key_events),
        expansions=tuple(Expansion(*dict(row).values()) for row in form.key_information_expansion),
        formula=Formula(
            emotion=emotion_flow(list(dict(formula.emotion_flow).values())),
            rhythm=" / ".join(f"{pace} {share}" for pace, (_, share) in zip(PACES, formula.rhythm_ratio, strict=True)),
            structure=" + ".join(formula.structure_formula),
            technique=formula.core_technique,
            hook=formula.hook_and_foreshadowing,
        ),
        cast=tuple(Mention(c.name, c.importance, names(",".join(c.aliases)), c.performance) for c in form.characters),
        points=tuple(_point(number, point) for number, point in enumerate(form.plot_points, 1)),
    )
