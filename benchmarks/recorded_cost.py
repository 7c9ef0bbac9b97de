"""What a recorded run sent and received, by kind of job, priced at a token per character.

python benchmarks/recorded_cost.py [BOOK ANSWERS]
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "scripts"))

from chaiwen.engine.desk import Orders  # noqa: E402
from chaiwen.engine.quote import quote, usd  # noqa: E402
from chaiwen.engine.replay import Replay  # noqa: E402
from chaiwen.engine.runner import Reply, Request  # noqa: E402
from chaiwen.engine.work import work  # noqa: E402
from chaiwen.library.intake import read_book, take_in  # noqa: E402


def main(path: Path, answers: Path) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)

    class Counting(Replay):
        async def answer(self, request: Request) -> Reply:
            reply = await super().answer(request)
            read, written = len(request.prompt) + len(request.packet), len(reply.text)
            cost = round(1e6 * usd(request.model, read, written))
            counts[request.job_id.partition("-")[0]].update(calls=1, read=read, written=written, cost=cost)
            return reply

    with tempfile.TemporaryDirectory() as folder:
        book = take_in(read_book(path), Path(folder))
        if halt := work(book, Orders(Counting(answers, book.text_digest))).halt:
            sys.exit(halt)
    for kind, row in [*counts.items(), ("all", sum(counts.values(), Counter[str]()))]:
        print(f"{kind:<11}{row['calls']:3} calls {row['read']:8,} in {row['written']:8,} out  ${row['cost'] / 1e6:.2f}")
    print(f"{sum(chapter.chars for chapter in book.chapters):,} characters; quoted ${quote(book).full.usd:.2f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:] or (ROOT / "examples" / "novel.txt", ROOT / "examples" / "answers")))
