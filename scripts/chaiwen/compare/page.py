"""The comparison as one offline page."""

from dataclasses import asdict
from pathlib import Path

from rapidfuzz.distance import Indel

from chaiwen.compare.comparison import Comparison
from chaiwen.compare.similar import Similar
from chaiwen.compare.style import shown
from chaiwen.compare.tables import pace_table, style_table
from chaiwen.errors import InputError
from chaiwen.library.files import write_atomic
from chaiwen.report.shell import offline_page
from chaiwen.search.codes import plain

_ASSETS = sorted(Path(__file__).with_name("assets").iterdir())
_BODY = '<main id="comparison"></main>'


def _same(passage: Similar) -> list[tuple[int, int, int]]:
    """The runs that both have: their start in each, and their length."""
    blocks = Indel.opcodes(plain(passage.draft.text), plain(passage.source.text)).as_matching_blocks()
    return [(block.a, block.b, block.size) for block in blocks if block.size > 1]


def write_page(comparison: Comparison, path: Path) -> None:
    """Replaces an earlier comparison page, and no other file."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"对比页的文件名要以 .html 结尾，比如「{path.stem or '对比'}.html」。")
    if path.exists() and (path.is_dir() or _BODY.encode() not in path.read_bytes()):
        raise InputError(f"「{path}」已经存在，而且不是对比页，没有覆盖它。请换一个文件名。")
    data = asdict(comparison) | {
        "style_table": style_table(comparison),
        "pace_table": pace_table(comparison),
        "same": list(map(_same, comparison.similar_passages)),
        "figures": [[shown(one.measure, v) for v in (one.draft, one.source)] for one in comparison.differences],
    }
    write_atomic(path, offline_page(f"{comparison.draft.title} · 草稿对比", _BODY, {"comparison": data}, _ASSETS))
