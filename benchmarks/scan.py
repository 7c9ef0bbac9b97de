"""Time and memory for reading a made-up serial of 3,334 characters a chapter.

    python benchmarks/scan.py [CHAPTERS ...]

Each figure is the median of five fresh processes, with imports. Only the whole command includes the
interpreter's start. Bytecode is cached, as it is for a user.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

STEPS = ("boundaries", "read", "read and store", "again, unchanged", "open one chapter", "whole command")
ENVIRONMENT = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUTF8": "1"}
WORDS = re.findall("..", "掌柜船夫一个他们河边院子灯笼账本已经忽然终于没有看见想起推开知道时候第二三人")


def write_book(path: Path, chapters: int, encoding: str) -> int:
    from cn2an import an2cn

    rng = random.Random(0)
    clauses = ["".join(rng.choices(WORDS, k=rng.randint(3, 7))) for _ in range(5_000)]
    size = 0
    with path.open("w", encoding=encoding, newline="\r\n") as file:
        for number in range(1, chapters + 1):
            file.write(f"第{an2cn(number)}章 {rng.choice(clauses)}\n\n")
            while size < number * 3_334:
                line = "，".join(rng.choices(clauses, k=rng.randint(1, 7))) + "。"
                file.write(f"　　{line}\n\n")
                size += len(line)
    return size


def perform(step: str, book: Path, root: Path) -> None:
    if step == "whole command":
        from chaiwen.cli import commands

        commands(["scan", str(book), "--out", f"{root}-command"], standalone_mode=False)
    elif step == "boundaries":
        from chaiwen.source.candidates import candidates_in
        from chaiwen.source.decoding import decode
        from chaiwen.source.outline import boundaries

        text = decode(book.read_bytes(), book.name)
        boundaries(text, candidates_in(text), None)
    elif step == "open one chapter":
        from chaiwen.library.book import open_book

        opened = open_book(root)
        opened.paragraphs(opened.chapters[-1])
    else:
        from chaiwen.library.intake import read_book, take_in

        source = read_book(book)
        if step != "read":
            take_in(source, root)


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(step: str, book: Path, root: Path) -> list[float]:
    command = [sys.executable, __file__, "--step", step, str(book), str(root)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | ENVIRONMENT)
    from_outside = time.perf_counter() - start
    seconds, megabytes = json.loads(done.stdout.splitlines()[-1])
    return [from_outside if step == "whole command" else seconds, megabytes]


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--step"]:
        start = time.perf_counter()
        perform(arguments[1], Path(arguments[2]), Path(arguments[3]))
        print(json.dumps([time.perf_counter() - start, peak_megabytes()]))
        return
    for chapters, encoding in product(map(int, arguments or ["1500", "3000", "6000"]), ("gb18030", "utf-8")):
        with tempfile.TemporaryDirectory() as folder:
            book = Path(folder, "book.txt")
            print(f"{chapters} chapters, {write_book(book, chapters, encoding):,} characters, {encoding}")
            for step in STEPS:
                runs = [measure(step, book, Path(folder, f"library{run}")) for run in range(5)]
                seconds, megabytes = map(median, zip(*runs, strict=True))
                print(f"  {step:<18}{seconds:6.2f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
