"""The agents' instructions, read from the plugin's own `agents/` and `skills/`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from chaiwen.stages.job import ANALYST

_PACKAGE = Path(__file__).resolve().parent.parent
PLUGIN = _PACKAGE / "plugin" if (_PACKAGE / "plugin").is_dir() else _PACKAGE.parent.parent
"""A wheel carries the prompts inside the package; a checkout has them at its root."""
REFERENCES = PLUGIN / "skills" / "story-long-analyze" / "references"


@dataclass(frozen=True)
class Instructions:
    model: str
    prompt: str


def method(agent: str, kind: str) -> str:
    """What a job of this kind adds to its agent's definition."""
    return (REFERENCES / f"{kind}.md").read_text("utf-8") if agent == ANALYST else ""


@cache
def instructions(agent: str, kind: str) -> Instructions:
    _, front_matter, body = (PLUGIN / "agents" / f"{agent}.md").read_text("utf-8").split("---\n", 2)
    return Instructions(yaml.safe_load(front_matter)["model"], f"{body}\n{method(agent, kind)}".strip())
