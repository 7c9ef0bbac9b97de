"""A long run through the real Claude Code, with faults at the endpoint and kills at random moments.

python benchmarks/chaos.py [CHAPTERS [KILLS [SEED]]]
"""

import json
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "tests")]

from standin.chaos import disturbed_run  # noqa: E402


def main(chapters: int = 300, kills: int = 50, seed: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder:
        found = disturbed_run(Path(folder), chapters, kills, seed)
    print(json.dumps(found, ensure_ascii=False, indent=1))
    faults = "exit_status", "files_that_differ", "accepted_answers_lost", "accepted_answers_bought_twice"
    sys.exit(any(found[name] for name in faults))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
