"""A Mermaid flowchart in which every name and label stays text."""

from collections.abc import Sequence
from typing import NamedTuple


class Arrow(NamedTuple):
    start: str
    end: str
    label: str
    dotted: bool


def _quoted(text: str) -> str:
    """Whatever is not a letter or a digit is written as its character code, so it can be no syntax, markup or link."""
    return '"' + "".join(c if c.isalnum() or c in "（）、，·" else f"#{ord(c)};" for c in text) + '"'


def flowchart(arrows: Sequence[Arrow]) -> str:
    """A fenced block, or nothing if there are no arrows."""
    nodes = {name: f"p{n}" for n, name in enumerate(dict.fromkeys(end for arrow in arrows for end in arrow[:2]))}
    lines = [f"  {node}[{_quoted(name)}]" for name, node in nodes.items()]
    lines += [f"  {nodes[a.start]} {'-.->' if a.dotted else '-->'}|{_quoted(a.label)}| {nodes[a.end]}" for a in arrows]
    return "\n".join(["```mermaid", "flowchart LR", *lines, "```"]) if arrows else ""
