"""Drafts with passages lifted from a book and a tenth of their characters changed."""

import random

from making import chapter_text

CHANGES = ("substitute", "insert", "delete", "mixed")
_COMMON = "的一是了我不人在他有这个上们来到时大地为"


def altered(passage, change, rng):
    chars = list(passage)
    for at in rng.sample(range(len(chars)), len(chars) // 10):
        other = rng.choice(_COMMON.replace(chars[at], ""))
        edits = {"substitute": other, "insert": chars[at] + other, "delete": ""}
        chars[at] = edits[rng.choice(CHANGES[:3]) if change == "mixed" else change]
    return "".join(chars)


def lifted_draft(book, change, seed=0, count=50, length=60):
    """A draft whose chapter N has one passage in mid-paragraph, and for each N the chapter that it came from."""
    rng, chapters, sources = random.Random(seed), [], {}
    for number in range(1, count + 1):
        chapter = rng.choice([chapter for chapter in book.chapters if chapter.chars > 10 * length])
        text = "".join(paragraph.text for paragraph in book.paragraphs(chapter) if paragraph.story)
        start = rng.randrange(len(text) - length)
        lines = chapter_text(number + 10_000, paragraphs=36).split("\n")
        lines[0] = f"第{number}章 稿"
        lines[9] += altered(text[start : start + length], change, rng) + lines.pop(10)
        chapters.append("\n".join(lines))
        sources[number] = chapter.number
    return "".join(chapters), sources


def recalled(passages, sources):
    """How many lifted passages are reported in their paragraph, with the right chapter of the book."""
    found = {(p["draft"]["chapter"], p["draft"]["paragraphs"][0], p["source"]["chapter"]) for p in passages}
    return sum((number, 9, chapter) in found for number, chapter in sources.items())
