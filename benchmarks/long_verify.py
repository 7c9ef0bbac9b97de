"""Time and memory of `verify` on a long library: a finished one's text, summaries and plot units, many times over.

python benchmarks/long_verify.py DIR COPIES [--out FOLDER] [OPTIONS OF VERIFY]
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scripts"))

from chaiwen.library.book import open_book  # noqa: E402
from chaiwen.library.files import read_file  # noqa: E402
from chaiwen.verify.outcome import page_names  # noqa: E402

CHAIWEN = [sys.executable, "-c", "from chaiwen.cli import main; main()"]


def shifted(text, by):
    return re.sub(r"第[\d-]+章", lambda label: re.sub(r"\d+", lambda n: str(int(n[0]) + by), label[0]), text)


def multiply(root, copies, folder):
    """Each chapter gets a last line of its own, or it would be taken for a duplicate."""
    book = open_book(root)
    shifts = range(0, copies * len(book.chapters), len(book.chapters))
    bodies = {chapter.number: book.text(chapter).partition("\n")[2] for chapter in book.chapters}
    text = "".join(
        f"第{n + by}章 第{n + by}段路\n{body}\n（{n + by}）\n" for by in shifts for n, body in bodies.items()
    )
    (folder / "书.txt").write_text(text, "utf-8")
    scan = [*CHAIWEN, "scan", folder / "书.txt", "--out", folder / "库"]
    subprocess.run(scan, cwd=ROOT / "scripts", check=True, capture_output=True)
    for name in page_names(root):
        page = read_file(root / name)
        for by in shifts if name.endswith("_摘要.md") or "## 情节点索引" in page else [0]:
            path = folder / "库" / (shifted(name, by) if name.startswith("章节") else f"{name[:-3]}{by or ''}.md")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(shifted(page, by), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("copies", type=int)
    parser.add_argument("--out", type=Path, help="Keeps the long library, and uses it again.")
    options, rest = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.out or Path(temporary)).resolve()
        if not (folder / "库").exists():
            folder.mkdir(exist_ok=True)
            multiply(options.library, options.copies, folder)
        start, memory, cpu = time.perf_counter(), 0, {}
        with (Path(temporary) / "out").open("w+", encoding="utf-8") as out:
            run = psutil.Popen([*CHAIWEN, "verify", folder / "库", *rest], cwd=ROOT / "scripts", stdout=out)
            while run.poll() is None:
                with suppress(psutil.Error):
                    processes = [run, *run.children()]
                    memory = max(memory, sum(process.memory_info().rss for process in processes))
                    cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
                time.sleep(0.2)
            out.seek(0)
            print(*(line for line in out if "已核对 " in line))
        print(f"{time.perf_counter() - start:.0f} s, {sum(cpu.values()):.0f} s of CPU, {memory / 2**20:.0f} MB in all")


if __name__ == "__main__":
    main()
