"""How long the report page takes to write and to use, on a made-up serial analysed by the tests' stand-in.

    python benchmarks/report.py CHAPTERS [FOLDER]

With a folder, the library is kept there and used again. Each figure is the median of three runs.
"""

import json
import math
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from browsing import chromium, visit  # noqa: E402
from chaiwen.engine.desk import Orders  # noqa: E402
from chaiwen.engine.runner import Request  # noqa: E402
from chaiwen.engine.work import work  # noqa: E402
from chaiwen.library.book import open_book  # noqa: E402
from chaiwen.report.writing import PAGE, write_report  # noqa: E402
from making import PEOPLE, analyse, chapter_text, shelve  # noqa: E402
from standin.answers import answer  # noqa: E402

CAST = [surname + given for given in ("青石", "小满", "半仙", "听澜", "守拙", "照野") for surname in "邝蔺訾郗禚逄仉阚"]
VIEWS = ("pace", "cast", "threads", "modules", "doc/剧情%2F节奏.md", "chapter/2", "search?q=山水", "?at=3.5")
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def serial(chapters: int) -> str:
    """In volumes of 150 chapters, with a cast that comes and goes around one lead."""
    parts = []
    for number in range(1, chapters + 1):
        near = number * (len(CAST) - 7) // chapters
        text = chapter_text(number, paragraphs=63)
        for old, new in zip(
            PEOPLE[1:], random.Random(number // 2).sample(CAST[3:], 1) + CAST[near + 3 :], strict=False
        ):
            text = text.replace(old, new)
        parts += [f"第{number // 150 + 1}卷 渡口风灯\n"] * (number % 150 == 1) + [text]
    return "".join(parts)


def as_dense_as_a_model(request: Request) -> str | None:
    """Tones that rise and fall, and a plot unit every six chapters or so with a payoff every other chapter."""
    rng, kind = random.Random(request.job_id), request.job_id.partition("-")[0]
    if kind == "summary":
        lift = math.sin(int(request.job_id.split("-")[1]) / 17) + 1.2
        tones = iter(rng.choices(("爽", "轻松", "紧张", "压抑"), (lift, lift, 2, 2.3 - lift), k=99))
        return re.sub(r"(?<=\|悬念\|)\w+", lambda _: next(tones), answer(request.packet))
    if kind != "plot":
        return None
    plot, points = json.loads(answer(request.packet)), re.findall(r"^\[(\d+\.\d+)\]", request.packet, re.MULTILINE)
    for name in ("loops", "triggers", "information"):
        plot[name] = [plot[name][0] | {"point": point} for point in rng.sample(points, len(points) // 40 + 1)]
    for loop in plot["loops"]:
        loop["size"] = rng.choice("小小小小小中中大")
    return json.dumps(plot, ensure_ascii=False)


def seconds(action: Callable[[], object]) -> str:
    runs = []
    for _ in range(3):
        start, cpu = time.perf_counter(), time.process_time()
        action()
        runs.append((time.perf_counter() - start, time.process_time() - cpu))
    wall, cpu = map(median, zip(*runs, strict=True))
    return f"{wall:.2f} s" + (f" ({cpu:.2f} s of CPU in this process)" if cpu > 0.2 else "")


def main(chapters: int, folder: Path) -> None:
    if not (path := folder / "渡口.txt").exists():
        path.write_text(serial(chapters), encoding="utf-8")
    book = shelve(path)
    analysis = analyse(book, as_dense_as_a_model)[1].analysis
    print(f"{sum(chapter.chars for chapter in book.chapters):,} characters, {len(analysis.story.points):,} points")
    print("walk:", seconds(lambda: work(open_book(book.root), Orders(writes=False))))
    print("page:", seconds(lambda: write_report(analysis)), f"{(book.root / PAGE).stat().st_size / 1e6:.0f} MB")
    print("page for sharing:", seconds(lambda: write_report(analysis, share=True)))
    command = [sys.executable, "-c", "from chaiwen.cli import main; main()", "report", str(book.root)]
    print("command:", seconds(lambda: subprocess.run(command, cwd=ROOT / "scripts", check=True, capture_output=True)))
    with chromium() as browser:
        runs = []
        for _ in range(3):
            with visit(browser, book.root / PAGE) as page:
                page.wait_for_selector(".map canvas")
                marks = [0, page.evaluate(f"({PAINTED})().then(() => performance.now())")]
                for view in VIEWS:
                    go = f"(view) => ((location.hash = '/' + view), ({PAINTED})().then({PAINTED}))"
                    marks.append(page.evaluate(f"(view) => ({go})(view).then(() => performance.now())", view))
                runs.append([after - before for before, after in pairwise(marks)])
    for name, times in zip(("first screen", *VIEWS), zip(*runs, strict=True), strict=True):
        print(f"{name}: {median(times) / 1000:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch).resolve())
