"""Libraries for the page's tests, and a page's data read back from its file."""

import json
import re
from pathlib import Path

from chaiwen.engine.desk import Orders
from chaiwen.engine.replay import Replay
from chaiwen.engine.work import work
from chaiwen.library.intake import read_book, take_in
from making import EXAMPLE


def example(folder: Path):
    """The analysis of the bundled novel, from its recorded answers."""
    book = take_in(read_book(EXAMPLE), folder / "例 子")
    return work(book, Orders(Replay(EXAMPLE.with_name("answers"), book.text_digest))).analysis


def so_far(book):
    return work(book, Orders(writes=False)).analysis


def data_of(path: Path):
    blocks = re.findall(r'<script type="application/json" id="data-(\w+)">(.*?)</script>', path.read_text("utf-8"))
    return {name: json.loads(value) for name, value in blocks}
