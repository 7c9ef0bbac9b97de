"""Our own time and memory on made-up books, with the tests' stand-in answering at once, in this process.

python benchmarks/long_book.py CHAPTERS
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from scan import peak_megabytes  # noqa: E402

from making import analyse, assert_full_library, shelve, write_book  # noqa: E402


def main(chapters: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        book = shelve(write_book(Path(folder), chapters, paragraphs=56))
        start = time.perf_counter()
        runner, _ = analyse(book)
        print(f"full run: {time.perf_counter() - start:.1f} s, {peak_megabytes():.0f} MB, {len(runner.requests)} jobs")
        print(f"largest packet: {max(len(request.packet) for request in runner.requests):,} characters")
        assert_full_library(book.root, chapters)
        start = time.perf_counter()
        command = [sys.executable, "-c", "from chaiwen.cli import main; main()", "status", str(book.root)]
        subprocess.run(command, cwd=ROOT / "scripts", check=True, capture_output=True)
        print(f"status: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]))
