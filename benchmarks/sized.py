"""The stand-in's answers, made as long as the real recorded ones, and a made-up book with a large cast.

The example is replayed to pair each recorded answer with its packet. A job that reads one piece of the book gets an
answer in proportion to its packet. The others fill in a form of fixed size, so their answers grow with the square
root. A kind that the example lacks writes as much per character of its packet as the analyst does on average.
Made-up answers state no facts, so they set off hardly any reading or recheck: those are added at the example's rate.
"""

import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from chaiwen.engine.quote import quote  # noqa: E402
from chaiwen.engine.runner import Usage  # noqa: E402
from chaiwen.engine.settings import Settings  # noqa: E402
from chaiwen.library.intake import read_book, take_in  # noqa: E402
from making import EXAMPLE, PEOPLE, analyse, chapter_text  # noqa: E402
from standin.answers import answer  # noqa: E402
from standin.reading import FILLER, job_id  # noqa: E402

PARAGRAPHS = 54
"""They make a chapter of 3,000 characters."""
_CAST = [
    a + b
    for b in ("青石", "小满", "半仙", "长庚", "晚晴", "守拙", "望舒", "南星")
    for a in "邝蔺訾郗郦逄隗宓郏阚蒯乜竺贲郜厍寇殳"
]
_SENTENCE, _LONGEST_SENTENCE = re.compile(f'{FILLER}[^"]*'), 700
CHECKS = ("reading", "recheck")
_UNCHECKED = ("summary", *CHECKS)


def write_long_book(folder: Path, chapters: int, paragraphs: int = PARAGRAPHS) -> Path:
    """One person is in every chapter, with two of the others, the earlier ones in the list more often."""

    def chapter(number: int) -> str:
        others = random.Random(number).choices(_CAST[1:], [1 / rank for rank in range(5, len(_CAST) + 4)], k=2)
        names = dict(zip(PEOPLE[1:], others, strict=True))
        return re.sub("|".join(names), lambda found: names[found[0]], chapter_text(number, paragraphs))

    path = folder / "长 书.txt"
    path.write_text("".join(map(chapter, range(1, chapters + 1))), encoding="utf-8")
    return path


def _lengthened(text: str, length: int) -> str:
    """Sentences grow first, so that later packets grow with them. Blanks make up the rest."""
    if text.startswith("{") and (sentences := len(_SENTENCE.findall(text))):
        more = (length - len(text)) // sentences

        def longer(found: re.Match[str]) -> str:
            return (FILLER * 40)[: max(0, min(more, _LONGEST_SENTENCE - len(found[0])))] + found[0]

        text = _SENTENCE.sub(longer, text)
    return text.ljust(length)


class Sized:
    """Called with a packet, it gives an answer."""

    def __init__(self) -> None:
        self.recorded: dict[str, Counter[str]] = defaultdict(Counter)
        self.requests = []
        """Each request of the replay that has a recorded answer, with that answer."""
        self.unrecorded: set[str] = set()
        with tempfile.TemporaryDirectory() as folder:
            book = take_in(read_book(EXAMPLE), Path(folder))
            runner, _ = analyse(book, self._replay)
            self.example_quote = quote(book, Settings()).full.usd
        self.stale = sorted({request.kind for request in runner.requests if not self._path(request).is_file()})
        """Kinds whose recording is missing or no longer passes, where the stand-in had to step in."""
        self.answer_to_source = self.recorded["summary"]["written"] / sum(chapter.chars for chapter in book.chapters)
        self._analyst = sum((row for kind, row in self.recorded.items() if kind not in _UNCHECKED), Counter[str]())

    @staticmethod
    def _path(request) -> Path:
        attempt = f".{request.attempt}" if request.attempt > 1 else ""
        return EXAMPLE.parent / "answers" / f"{request.job_id}{attempt}.txt"

    def _replay(self, request) -> str | None:
        if not self._path(request).is_file():
            return None
        text = self._path(request).read_text("utf-8")
        first = request.attempt == 1
        self.recorded[request.kind].update(jobs=first, packet=first * len(request.packet), written=len(text))
        self.requests.append((request, text))
        return text

    def checks(self, kind: str, written: int) -> dict[str, Usage]:
        """By model, what checking so many characters of this kind of answer takes."""
        share = 0 if kind in _UNCHECKED else written / self._analyst["written"]
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for request, text in self.requests:
            if request.kind in CHECKS:
                found[request.model].update(read=len(request.packet), cache_read=len(request.prompt), written=len(text))
        return {model: Usage(**{key: round(n * share) for key, n in row.items()}) for model, row in found.items()}

    def __call__(self, packet: str) -> str:
        kind, _, piece = job_id(packet).partition("-")
        if kind not in self.recorded:
            self.unrecorded.add(kind)
        row = self.recorded.get(kind, self._analyst)
        growth = len(packet) * row["jobs"] / row["packet"]
        proportional = (piece and kind not in ("opening", "profiles")) or kind not in self.recorded
        return _lengthened(answer(packet), round(row["written"] / row["jobs"] * growth ** (1 if proportional else 0.5)))
