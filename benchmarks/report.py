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

from browsing import chromium, go, painted, visit  # noqa: E402
from chaiwen.engine.desk import Orders  # noqa: E402
from chaiwen.engine.runner import Request  # noqa: E402
from chaiwen.engine.work import work  # noqa: E402
from chaiwen.library.book import open_book  # noqa: E402
from chaiwen.report.writing import PAGE, write_report  # noqa: E402
from making import PEOPLE, analyse, chapter_text, shelve  # noqa: E402
from standin.answers import answer  # noqa: E402
from standin.reading import section  # noqa: E402

CAST = [surname + given for given in ("青石", "小满", "半仙", "听澜", "守拙", "照野") for surname in "邝蔺訾郗禚逄仉阚"]
VIEWS = ("pace", "cast", "threads", "modules", "doc/剧情%2F节奏.md", "chapter/2", "search?q=山水", "?at=3.5")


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


def as_dense_as_a_model(request: Request) -> str:
    """The stand-in gives one of everything. A model finds a payoff, a trigger and a thread every few chapters."""
    rng, kind, text = random.Random(request.job_id), request.job_id.partition("-")[0], answer(request.packet)
    if kind == "summary":
        lift = math.sin(int(request.job_id.split("-")[1]) / 17) + 1.2
        return re.sub(r"(?<=\|\w悬)\w(?=\w\|)", lambda _: rng.choices("爽轻紧压", (lift, lift, 2, 2.3 - lift))[0], text)
    filled, points = json.loads(text), re.findall(r"^\[(\d+\.\d+)\]", request.packet, re.MULTILINE)

    def several(name: str, count: int, change: Callable[[int], dict[str, object]]) -> None:
        filled[name] = [filled[name][0] | change(rng.randrange(len(points) - 1)) for _ in range(count)]

    if kind == "plot":
        for unit in filled["units"]:
            unit |= {"type": rng.choice(("主线", "成长", "战斗", "悬疑", "日常")), "open": rng.random() < 0.3}
    elif kind == "beats":
        several("loops", 10, lambda at: {"point": points[at], "size": rng.choice("小小小小小中中大")})
        several("triggers", 8, lambda at: {"point": points[at]})
        several("information", 8, lambda at: {"point": points[at]})
        several(
            "threads", 6, lambda at: {"planted": points[at], "repaid": rng.choice([None, rng.choice(points[at + 1 :])])}
        )
    elif kind == "threads":
        earlier = len(re.findall(r"^\d+号", section(request.packet, "前文未回收的伏笔"), re.MULTILINE))
        several("echoes", 3, lambda at: {"thread": max(1, earlier - int(rng.expovariate(0.1))), "repaid": points[at]})
    elif kind == "relations":
        people = re.findall(r"^- (\w+)", section(request.packet, "人物"), re.MULTILINE)
        pairs = (rng.sample([people[0], *rng.sample(people[1:], 2)], 2) for _ in range(60))
        several(
            "relations",
            60,
            lambda at: dict(zip(("subject", "object", "point"), (*next(pairs), points[at]), strict=True)),
        )
    return json.dumps(filled, ensure_ascii=False)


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
    assert not analysis.failures, analysis.failures[:3]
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
                marks = [0, painted(page), *(go(page, f"/{view}") for view in VIEWS)]
                runs.append([after - before for before, after in pairwise(marks)])
    for name, times in zip(("first screen", *VIEWS), zip(*runs, strict=True), strict=True):
        print(f"{name}: {median(times) / 1000:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch).resolve())
