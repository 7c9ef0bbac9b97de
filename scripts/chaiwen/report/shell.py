"""One HTML file with its styles, scripts, chart library and data inside. Its policy lets nothing else run or load."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

HERE = Path(__file__).parent
_SHARED = HERE / "shared"
_SCRIPTS = (HERE / "vendor/echarts/echarts.min.js", _SHARED / "dom.js", _SHARED / "theme.js", _SHARED / "charts.js")
_LICENCES = sorted(path for path in HERE.glob("vendor/*/*") if path.suffix != ".js")


def _read(path: Path) -> Markup:
    return Markup(path.read_text("utf-8"))


def _permit(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _json(value: object) -> Markup:
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def offline_page(title: str, body: str, data: Mapping[str, object], assets: Sequence[Path]) -> str:
    """`body` is markup, already escaped. `assets` are `.css` and `.js` files, which follow those of `shared/`.

    Scripts share one scope, and read a value of `data` as `stored(name)`.
    """
    scripts = [_read(path) for path in (*_SCRIPTS, *assets) if path.suffix == ".js"]
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(_read(_SHARED / "shell.html.jinja"))
    return template.render(
        title=title,
        body=Markup(body),
        permits=Markup(" ".join(map(_permit, scripts))),
        styles=[_read(path) for path in (_SHARED / "base.css", *assets) if path.suffix == ".css"],
        data={name: _json(value) for name, value in data.items()},
        scripts=scripts,
        licences={f"{path.parent.name}/{path.name}": path.read_text("utf-8") for path in _LICENCES},
    )
