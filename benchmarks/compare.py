"""How many lifted passages `compare` finds, what it raises between unrelated books, and how fast it is.

    python benchmarks/compare.py [BOOK ...]

Passages are lifted from the example and from each BOOK, and all of those are compared with one another. Times are for
the whole command, with a draft of 100,000 characters against a made-up serial of ten million.
"""

import json
import sys
import tempfile
from itertools import permutations
from pathlib import Path

from search import EXAMPLE, command, report_times, shelve, write_serial

# isort: split
from lifting import CHANGES, lifted_draft, recalled

from chaiwen.library.intake import read_book, take_in


def compared(draft: Path, root: Path) -> list[dict]:
    return json.loads(command("compare", draft, root, "--json")[2])["similar_passages"]


def main(folder: Path, paths: list[Path]) -> None:
    books, draft = {path: take_in(read_book(path), folder / str(n)) for n, path in enumerate(paths)}, folder / "稿.txt"
    for path, book in books.items():
        for change in CHANGES:
            text, sources = lifted_draft(book, change, seed=2027)
            draft.write_text(text, "utf-8")
            print(f"{path.name}, {change}: {recalled(compared(draft, book.root), sources)} of 50", flush=True)
    pairs = list(permutations(books, 2))
    print(f"{len(pairs)} unrelated pairs: {sum(len(compared(one, books[other].root)) for one, other in pairs)} raised")

    serial = shelve(write_serial(folder / "serial.txt", 3_000))
    text, sources = lifted_draft(serial, "mixed")
    draft.write_text(text, "utf-8")
    print(f"serial: {recalled(compared(draft, serial.root), sources)} of 50, in a draft of {len(text):,} characters")
    report_times("with 50 lifted passages", "compare", draft, serial.root)
    report_times("of the serial's own words", "compare", write_serial(draft, 30, seed=1), serial.root)
    report_times("copied whole", "compare", write_serial(draft, 30), serial.root)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), [EXAMPLE, *map(Path, sys.argv[1:])])
