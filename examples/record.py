"""Saves a library's stored answers, unedited, as a recording for `analyze --replay`.

python examples/record.py LIBRARY FOLDER "the model that answered"
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from chaiwen.engine.replay import record
from chaiwen.library.book import open_book

if __name__ == "__main__":
    library, folder, model = sys.argv[1:]
    record(open_book(Path(library)), Path(folder), model)
