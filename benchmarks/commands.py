"""Time and memory of each command on a finished library, and what its first run and 20 more chapters take.

    python benchmarks/commands.py CHAPTERS [FOLDER] [--only COMMAND ...]

The library is made in the folder, and used again if it is there. The stand-in answers at once, at the length of real
answers; its jobs are priced at a token per character, without a cache, and checks are added at the example's rate.
Each command is a process of its own, started through the launcher, and its figures are the median of three runs
(`verify` has one). Memory is that of the largest process. It needs Linux or macOS.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from scan import peak_megabytes

ROOT = Path(__file__).resolve().parent.parent
MORE = 20
LIBRARY = "拆文 库"
MAY_SAY_NO = ("merge", "verify", "setup", "doctor")
"""They refuse a long book, find fault with made-up answers, and miss `claude`."""


def run_jobs(folder: Path, chapters: int) -> dict:
    from sized import Sized, write_long_book

    from chaiwen.engine.runner import Usage
    from chaiwen.engine.settings import Settings
    from making import analyse, assert_full_library, shelve
    from standin.answers import answer

    sized, usd, book = Sized(), Counter[str](), shelve(write_long_book(folder, chapters))

    def priced(request) -> str:
        combines = "## 分段整理" in request.packet  # Sized by its packet, a setting would grow at every level.
        text = answer(request.packet).ljust(sized.recorded["setting"]["written"]) if combines else sized(request.packet)
        usage = Usage(read=len(request.prompt) + len(request.packet), written=len(text))
        for model, used in ((request.model, usage), *sized.checks(request.kind, len(text)).items()):
            usd[request.stage] += Settings().price(request.stage, model).of(used)
        return text

    start, cpu = time.perf_counter(), time.process_time()
    requests = analyse(book, priced)[0].requests
    used = time.perf_counter() - start, time.process_time() - cpu, peak_megabytes()
    assert_full_library(book.root, chapters)
    return {"used": used, "jobs": len(requests), "packet": max(len(r.packet) for r in requests), "usd": dict(usd)}


def run_once(folder: Path, chapters: int, earlier: Path | None = None) -> dict:
    """In a process of its own, since a command's peak memory starts from that of its parent."""
    if not (figures := folder / "run.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(earlier, folder, ignore=lambda *_: [figures.name]) if earlier else folder.mkdir(parents=True)
        with ProcessPoolExecutor(1) as pool:
            figures.write_text(json.dumps(pool.submit(run_jobs, folder, chapters).result()), "utf-8")
    return json.loads(figures.read_bytes())


def measure(folder: Path, *arguments: object, **variables: str) -> tuple[float, float, float]:
    """With no login and no `claude` within reach, so that nothing can be bought. Bytecode is cached, as for a user."""
    env = {"CHAIWEN_PYTHON": sys.executable, "HOME": str(folder), "PATH": str(folder), "PYTHONUTF8": "1"} | variables
    command, start = [sys.executable, ROOT / "scripts" / "run.py", *map(str, arguments)], time.perf_counter()
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.DEVNULL, stderr=said)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode, wall = os.waitstatus_to_exitcode(status), time.perf_counter() - start
        said.seek(0)
        complaint = said.read().decode()
    said_no = arguments[0] in MAY_SAY_NO and process.returncode == 1 and "Traceback" not in complaint
    assert not process.returncode or said_no, (arguments, complaint)
    return wall, used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def row(name: str, wall: float, cpu: float, megabytes: float) -> None:
    print(f"{name:<16}{wall:8.2f} s{cpu:8.2f} s of CPU{megabytes:6.0f} MB", flush=True)


def main(top: Path, chapters: int, only: list[str] | None) -> None:
    folder, root = top / str(chapters), LIBRARY
    first = run_once(folder, chapters)
    later = run_once(top / f"{chapters}+{MORE}", chapters + MORE, folder)
    for name, run in (("first run", first), (f"{MORE} more", later)):
        usd = sum(run["usd"].values())
        stages = ", ".join(f"{stage}: {cost:.2f}" for stage, cost in sorted(run["usd"].items()))
        row(name, *run["used"])
        print(f"  {run['jobs']:,} jobs, largest packet {run['packet']:,} characters")
        print(f"  ${usd:.2f}, {usd / sum(first['usd'].values()):.1%} of the first run (by stage, {stages})")
    book = next(folder.glob("*.txt")).name
    commands = [
        ("scan", book, "--out", root),
        ("analyze", book, "--out", root, "--full"),
        ("status", root),
        ("next", root, "--full"),
        ("check", f"{root}/章节"),
        ("slice", root, chapters // 2),
        ("merge", root),
        ("report", root),
        ("search", root, "邝青石为什么把米盐放到井底？"),
        ("compare", ROOT / "examples" / "novel.txt", root),
        ("verify", root),
        ("migrate", root),
        ("stop", root),
        ("setup",),
        ("doctor",),
    ]
    for command in commands:
        if not only or command[0] in only:
            runs = [measure(folder, *command) for _ in range(1 if command[0] == "verify" else 3)]
            row(command[0], *map(median, zip(*runs, strict=True)))
            if command[0] in ("search", "compare"):
                row("  first call", *runs[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", type=int)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--only", nargs="+", metavar="COMMAND")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main((options.folder or Path(temporary)).resolve(), options.chapters, options.only)
