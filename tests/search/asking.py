"""Scoring the search on questions whose answering paragraphs are known."""

import json

from chaiwen.evidence.address import read_span
from chaiwen.library.book import open_book
from chaiwen.search.book import Search
from chaiwen.search.query import Request
from making import EXAMPLE

QUESTIONS = EXAMPLE.with_name("questions.json")


def missed(root, path=QUESTIONS):
    """The questions for which none of the first five hits has an answering paragraph."""
    book, misses = open_book(root), []
    for entry in json.loads(path.read_text("utf-8"))["questions"]:
        spans = map(read_span, entry["answers"])
        right = {(a.chapter, number) for a, b in spans for number in range(a.paragraph, b.paragraph + 1)}
        hits = Search(book, Request(entry["question"], top=5)).hits()
        if right.isdisjoint((hit.chapter.number, number) for hit in hits for number in hit.paragraphs):
            misses.append(entry["question"])
    return misses
