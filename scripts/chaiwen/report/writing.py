"""拆文报告.html: all that a library holds so far, on one page."""

import re
from collections import defaultdict
from datetime import date
from pathlib import Path

from chaiwen.evidence.wording import folded
from chaiwen.library.files import write_atomic
from chaiwen.report.chapters import notes, style_samples
from chaiwen.report.documents import documents, verified
from chaiwen.report.findings import findings
from chaiwen.report.shell import HERE, offline_page
from chaiwen.stages.analysis import Analysis

PAGE = "拆文报告.html"
SHARED_PAGE = "拆文报告（分享版）.html"
_OPENING = 200_000
_FOLDER = HERE / "page"
_ASSETS = (
    HERE / "vendor/markdown-it/markdown-it.umd.min.js",
    *sorted(_FOLDER.glob("*.css")),
    *sorted(_FOLDER.glob("parts/*.js")),
    *sorted(_FOLDER.glob("views/*.js")),
    _FOLDER / "main.js",
)


def _spellings(text: str) -> dict[str, str]:
    """By its simplified form, the other ways in which the book writes a character. Search finds them all."""
    found: dict[str, str] = defaultdict(str)
    early = set(text[:_OPENING])
    later = re.findall(f"[^{re.escape(''.join(early))}]", text)  # Several times quicker than a set of the whole book.
    for character in sorted(early.union(later)):
        if (simple := folded(character)) != character:
            found[simple] += character
    return found


def write_report(analysis: Analysis, share: bool = False) -> Path:
    """Writes the page into the library. With `share`, a page without the novel's text goes beside the full one."""
    book = analysis.book
    text = {chapter.number: book.paragraphs(chapter) for chapter in book.chapters}
    about = {"shared": share, "written": date.today().isoformat(), "style": style_samples(text)}
    data: dict[str, object] = {
        "book": findings(analysis) | about | {"spellings": _spellings(book.whole_text)},
        "documents": documents(book.root),
        "verified": verified(book.root),
        "notes": {c.number: notes(summary, text[c.number]) for c, summary in analysis.story.entries},
    }
    bodies = {number: [paragraph.text for paragraph in paragraphs] for number, paragraphs in text.items()}
    if share:
        from chaiwen.report.sharing import without_novel

        data = without_novel(data, "\n".join(map("\n".join, bodies.values())))
    data["text"] = {} if share else bodies
    body = (_FOLDER / "body.html").read_text("utf-8")
    path = book.root / (SHARED_PAGE if share else PAGE)
    write_atomic(path, offline_page(f"{book.title} · 拆文报告", body, data, _ASSETS))
    return path
