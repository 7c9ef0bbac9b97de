"""What the author can put right without a model: who is who, and which loops are closed."""

import shutil

import pytest
from keeping import change, cited, event, obtains, person

from chaiwen.ledger.home import PROJECTIONS

MASKED = person("masked", "蒙面人", payload={"tier": "装饰"}, is_protagonist=False)


def tie(subject, other):
    return event("relationship_changed", subject, to_entity=other, relationship_type="仇人")


@pytest.fixture
def merged(book):
    events = [obtains("masked"), tie("masked", "zi"), tie("masked", "kuang")]
    changes = [change("masked", "realm", "筑基", "金丹")]
    book.commit(2, entities=[MASKED], present=["masked", "kuang"], events=events, changes=changes)
    assert cited(book.commit(3, events=[obtains("kuang")])["findings"]) == [("two_owners", 3, 2)]
    book.before = book.projections([("held", "signature")])
    book.outcome = book("merge-entity", "--entity", "蒙面人", "--into", "邝青石")
    return book


def test_two_entities_become_one_in_every_chapter_and_after_a_rebuild(merged):
    assert cited(merged.outcome["findings"]) == [("old_value", 2, 1)]
    for _ in range(2):
        (hero,) = merged("index", "get-by-alias", "--alias", "蒙面人")
        assert (hero["id"], hero["canonical_name"], hero["is_protagonist"]) == ("kuang", "邝青石", True)
        assert merged.state("kuang") == merged.state("masked") == {"realm": "金丹"}
        assert merged.state("dao", "--at", 2) == {"owner": "kuang"}
        assert merged("index", "recent-appearances")[0] == {"entity_id": "kuang", "last_chapter": 2, "total": 2}
        assert [(t["subject"], t["to_entity"]) for t in merged("index", "memory")["relationships"]] == [("kuang", "zi")]
        assert cited(merged("continuity")) == [("old_value", 2, 1)]
        assert "masked" not in merged("packet", "--chapter", 3)
        shutil.rmtree(merged.root / PROJECTIONS)


def test_a_merge_outlasts_a_revision_and_the_old_id_still_commits(merged):
    merged.commit(2, entities=[MASKED], changes=[change("masked", "age", None, 19)])
    merged.commit(4, present=["masked"], changes=[change("masked", "realm", "练气", "筑基")])
    assert merged.state("kuang") == {"age": 19, "realm": "筑基"}


def test_a_merge_can_be_taken_back(merged):
    merged("merge-entity", "--entity", "蒙面人", "--undo")
    assert merged.projections([("held", "signature")]) == merged.before
    assert merged("merge-entity", "--entity", "蒙面人", "--undo", status=1)["code"] == "NOT_FOUND"


def test_a_merge_needs_two_different_entities(merged):
    merged.commit(4, entities=[person("other", "蔺小满")])
    for entity, code in (("masked", "SAME_ENTITY"), ("没有", "NOT_FOUND"), ("蔺小满", "AMBIGUOUS")):
        assert merged("merge-entity", "--entity", "kuang", "--into", entity, status=1)["code"] == code


def test_the_author_closes_a_loop_by_its_id_or_its_words(book):
    loops = [event("open_loop_created", "bell", content="钟"), event("open_loop_created", "lin", content="身世")]
    book.commit(2, events=[*loops, event("promise_created", "lin", content="拜师")])
    book.commit(3, changes=[change("kuang", "realm", "练气", "筑基")])
    for chapter, word in ((1, "bell"), (3, "lin"), (3, "没有")):
        assert book("resolve", "--chapter", chapter, "--close", word, status=1)["code"] == "NOT_FOUND"
    assert book("resolve", "--chapter", 3, "--close", "bell", "--close", "拜师")["findings"] == []
    assert [loop["content"] for loop in book("index", "open-loops")] == ["身世"]
    assert book.state("kuang") == {"realm": "筑基"}
