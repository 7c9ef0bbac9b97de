"""How well and how fast `search` finds things.

    python benchmarks/search.py [CHAPTERS]

The twenty questions are put to the example. Times are for the whole command, on a made-up serial of 3,334 characters
a chapter: first after `scan` alone, then with the example's summaries and plot pages copied all through it.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / folder) for folder in ("scripts", "tests", "tests/search", "tests/compare")]

from asking import missed  # noqa: E402

from making import EXAMPLE, LAUNCHER, PEOPLE, shelve  # noqa: E402

QUERIES = (
    ["秤砣"],
    ["邝青石为什么把师父的篾索放到井底？"],
    ["银子/铜钱", "--in-order", "--person", "蔺小满"],
    ["--person", "主角", "--tone", "压抑"],
    ["的"],
    [
        "屈有粮在万镒号门口当着众人的面拆穿贺菩萨用空心秤砣坑骗乡下人银子以后，师父为什么反而不高兴，还罚他三天不许吃饭，"
        "这件事和后来井里捞出来的铜筒以及考铁牌的十两银子到底有什么关系？"
    ],
)


def write_serial(path: Path, chapters: int, seed: int = 0) -> Path:
    """Scraps of the example, two to four characters each, so that words are about as common as in a real book."""
    rng, letters = random.Random(seed), re.sub(r"\W", "", EXAMPLE.read_text("utf-8"))
    scraps = [letters[at : at + rng.randint(2, 4)] for at in range(len(letters))]
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, chapters + 1):
            file.write(f"第{number}章 渡口\n\n")
            size = 0
            while size < 3_334:
                clauses = ("".join(rng.choices(scraps, k=3)) for _ in range(rng.randint(2, 8)))
                size += len(line := f"{rng.choice(PEOPLE)}{'，'.join(clauses)}。")
                file.write(f"　　{line}\n\n")
    return path


def furnish(root: Path, example: Path, chapters: int) -> None:
    """A summary for each chapter, and the pages of 剧情/ once for every 120."""
    for name in ("章节", "剧情", "角色", "设定"):
        shutil.copytree(example / name, root / name)
    for number in range(13, chapters + 1):
        shutil.copy(example / f"章节/第{number % 12 + 1}章_摘要.md", root / f"章节/第{number}章_摘要.md")
    for page in example.glob("剧情/*.md"):
        parts = re.split(r"(?<=第)(\d+)(?=章)", page.read_text("utf-8"))
        for shift in range(120, chapters - 12, 120):
            shifted = (str(int(part) + shift) if index % 2 else part for index, part in enumerate(parts))
            (root / "剧情" / f"{shift}{page.name}").write_text("".join(shifted), "utf-8")


def command(*args: object) -> tuple[float, float, str]:
    """Wall time, CPU time and output. Bytecode is cached, as it is for a user."""
    env = os.environ | {"CHAIWEN_PYTHON": sys.executable, "PYTHONDONTWRITEBYTECODE": ""}
    start, used = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run([*LAUNCHER, *map(str, args)], env=env, check=True, capture_output=True, encoding="utf-8")
    return time.perf_counter() - start, sum(os.times()[2:4]) - used, done.stdout


def report_times(label: str, *args: object) -> None:
    first, *later = (command(*args) for _ in range(6))
    wall, cpu = (median(run[column] for run in later) for column in (0, 1))
    print(f"{label}: first {first[0]:.2f} s, then {wall:.2f} s ({cpu:.2f} s of CPU)", flush=True)


def main(folder: Path, chapters: int) -> None:
    for state, step in (
        ("scanned", ["scan"]),
        ("analysed", ["analyze", "--full", "--replay", ROOT / "examples/answers"]),
    ):
        command(*step, EXAMPLE, "--out", folder / "example")
        misses = missed(folder / "example")
        print(f"example, {state}: {20 - len(misses)} of 20", *(misses if state == "analysed" else ()))
    report_times("example", "search", folder / "example", *QUERIES[1])
    book = shelve(write_serial(folder / "serial.txt", chapters))
    for state in ("scanned", "analysed"):
        if state == "analysed":
            furnish(book.root, folder / "example", chapters)
        time.sleep(3)  # The cache does not trust files written a moment ago.
        for query in QUERIES:
            report_times(f"{chapters} chapters, {state}, {' '.join(query)[:24]}", "search", book.root, *query)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else 3_000)
