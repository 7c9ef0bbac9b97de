"""A small file is read as it was written, or refused."""

import json
import random
from contextlib import suppress

import pytest
from keeping import PROSE, parts

from chaiwen.ledger import commits
from chaiwen.ledger.decoding import surely_decoded as read
from chaiwen.ledger.home import ARTIFACTS, Refusal
from making import EXAMPLE


@pytest.mark.parametrize(("mention", "cause"), [("小谢", "分不清"), ("那人", "GBK")])
def test_an_artifact_with_too_little_gbk_to_tell_is_refused_with_the_cause(book, mention, cause):
    book.put(parts(1))
    text = json.dumps({"pending": [{"mention": mention}]}, ensure_ascii=False)
    (book.root / ARTIFACTS / "disambiguation_result.json").write_bytes(text.encode("gbk"))
    error = book("chapter-commit", "--chapter", 1, status=1)
    assert (error["code"], cause in error["message"], len(commits.listing(book.root))) == ("BAD_ENCODING", True, 1)


def test_an_artifact_with_sentences_in_gbk_is_read():
    text = json.dumps({"summary_text": PROSE}, ensure_ascii=False)
    assert read(text.encode("gbk"), "文件") == text


def test_prose_with_a_damaged_character_is_not_stored(book):
    book.write(1).write_bytes((PROSE * 9).encode()[:-2])
    assert book("chapter-commit", "--chapter", 1, status=1)["code"] == "BAD_ENCODING"


def test_a_few_words_are_never_misread_and_unicode_is_never_refused():
    rng, novel = random.Random(2), EXAMPLE.read_text("utf-8")
    characters = sorted(c for c in set(novel) if "\u4e00" <= c <= "\u9fff")
    for _ in range(300):
        text = json.dumps({"mention": "".join(rng.choices(characters, k=rng.randint(1, 4)))}, ensure_ascii=False)
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            assert read(text.encode(encoding), "文件") == text
        for encoding in ("gbk", "big5"):
            with suppress(Refusal, UnicodeEncodeError):
                assert read(text.encode(encoding), "文件") == text
    assert read("José".encode("utf-8-sig"), "文件") == "José"
