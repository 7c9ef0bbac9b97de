"""Time and memory of the commands that change a library: `submit`, `backfill` and a whole `batch`.

    python benchmarks/answering.py CHAPTERS [FOLDER]

It works on a copy of the library of `commands.py`, and measures in the same way, but once. The batch service is a
stand-in on loopback that ends each batch at once.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from commands import LIBRARY, ROOT, measure, row, run_once

sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from standin.answers import answer  # noqa: E402
from standin.batches import BatchService  # noqa: E402

TOPIC = "## 推荐选题\n\n### 选题 1：盐井\n- **题材组合**：行当文\n- **能爆的原因**：`待拆文验证`\n"


def submit(folder: Path, job: str, result: str) -> None:
    """With the rest of the book analysed, which is when a walk is longest."""
    (folder / LIBRARY / result).unlink()
    measure(folder, "next", LIBRARY, "--full")
    packet = folder / LIBRARY / ".chaiwen" / "jobs" / f"{job}.md"
    packet.with_suffix(".answer.txt").write_text(answer(packet.read_text("utf-8")), "utf-8")
    row(f"submit {job.partition('-')[0]}", *measure(folder, "submit", LIBRARY, job))


def main(top: Path, scratch: Path, chapters: int) -> None:
    run_once(top / str(chapters), chapters)
    folder = shutil.copytree(top / str(chapters), scratch / "copy")
    (folder / "选题决策.md").write_text(TOPIC, "utf-8")
    row("backfill", *measure(folder, "backfill", LIBRARY, "--topic", 1))
    submit(folder, "report", ".chaiwen/results/report.json")
    submit(folder, f"summary-{chapters // 2}", f"章节/第{chapters // 2}章_摘要.md")
    with BatchService(lambda call: answer(call.user)) as service:
        book, key = next(folder.glob("*.txt")), {"ANTHROPIC_BASE_URL": service.url, "ANTHROPIC_API_KEY": "dummy"}
        row("batch", *measure(folder, "batch", book, "--out", "批量", **key))
        print(f"  {len(service.batches)} batches, {len(service.bills):,} jobs")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[2] if sys.argv[2:] else temporary).resolve(), Path(temporary), int(sys.argv[1]))
