"""Rendering the templates. Every value is escaped, and the addresses in a model's prose are spelled out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from chaiwen.evidence.address import Address, chapter_range, cited_spans, spell_out, without_citations
from chaiwen.library.files import legal_name
from chaiwen.stages.markdown import escape, fenced


class Prose(str):
    """A model's sentence, in which `[3.5]` is an address."""


def _text(value: object) -> Markup:
    if isinstance(value, Markup):
        return value
    if isinstance(value, Address):
        return Markup(value.label)
    return Markup(escape(spell_out(value) if isinstance(value, Prose) else str(value)))


def _join(values: Iterable[object], separator: str = "、") -> Markup:
    return Markup(separator.join(map(_text, values)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        finalize=_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals["chapter_range"] = chapter_range
    environment.filters |= {
        "list_of": _join,
        "claim": without_citations,
        "sources": lambda prose: _join((span.label for span in cited_spans(prose)), "；"),
        "code": lambda file_name: Markup(f"`{file_name}`"),
        "fenced": lambda text: Markup(fenced(text)),
        "percent": lambda share: f"{share:.0%}",
        "wan": lambda chars: f"{chars / 10_000:.1f}万字",
    }
    return environment


@dataclass(frozen=True)
class Page:
    """A file that is rendered only if it comes to be written."""

    template: str
    values: Mapping[str, object]

    def render(self) -> str:
        return _environment().get_template(f"{self.template}.md.jinja").render(self.values).strip() + "\n"


def page(template: str, /, **values: object) -> Page:
    return Page(template, values)


def file_names(titles: Iterable[str], reserved: Iterable[str] = ()) -> list[str]:
    """A legal name for each title, all different even where case is ignored."""
    taken = {name.casefold() for name in reserved}
    names = []
    for title in titles:
        name, count = legal_name(title.replace(".", "·").replace("`", "'")), 1
        stem = name
        while name.casefold() in taken:
            count += 1
            name = f"{stem}（{count}）"
        taken.add(name.casefold())
        names.append(f"{name}.md")
    return names
