"""Drift that code can put right without guessing at a meaning."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chaiwen.evidence.names import Spelling, bare_alias, is_generic, simplified
from chaiwen.source.text import squeeze
from chaiwen.stages.summary import model
from chaiwen.stages.summary.model import Mention, Point, Summary


def listed(value: str, allowed: Sequence[str]) -> str:
    """The value as its list spells it, or the first of several listed ones. Anything else is left for the checks."""
    if value in allowed:
        return value
    given = re.findall(r"\w+", simplified(value).lower())
    return given[0] if given and set(given) <= set(allowed) else value


def _people(names: Sequence[str], spelling: Spelling) -> tuple[str, ...]:
    return tuple(dict.fromkeys(spelling.of(name) or name for name in names if name and not is_generic(name)))


def _mention(mention: Mention, name: str, spelling: Spelling) -> Mention:
    aliases = _people([bare_alias(alias) for alias in mention.aliases if spelling.of(alias)], spelling)
    importance = listed(mention.importance, model.IMPORTANCE)
    return Mention(name, importance, tuple(alias for alias in aliases if alias != name), mention.performance)


def _point(point: Point, spelling: Spelling) -> Point:
    def verbatim(quote: str) -> str:
        return quote if spelling.of(squeeze(quote)) == squeeze(quote) else spelling.of(squeeze(quote)) or ""

    theme, tone = listed(point.theme, model.THEMES), listed(point.tone, model.TONES)
    if theme not in model.THEMES and theme in model.TONES and tone not in model.TONES and tone in model.THEMES:
        theme, tone = tone, theme
    return replace(
        point,
        kind=listed(point.kind, model.KINDS),
        people=_people(point.people, spelling),
        theme=theme,
        tone=tone,
        quote=verbatim(point.quote),
        locator=verbatim(point.locator),
    )


def mend(summary: Summary, text: str) -> Summary:
    """Spells names and values properly. Drops forms of address, and aliases and quotes that the chapter lacks."""
    spelling = Spelling(squeeze(text))
    return replace(
        summary,
        expansions=tuple(
            replace(row, technique=listed(row.technique, model.TECHNIQUES), effect=listed(row.effect, model.EFFECTS))
            for row in summary.expansions
        ),
        cast=tuple(_mention(m, name, spelling) for m in summary.cast for name in _people([m.name], spelling)),
        points=tuple(_point(point, spelling) for point in summary.points),
    )
