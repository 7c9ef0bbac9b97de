import pytest
from keeping import CAST, PROSE, change, cited, event, obtains, person

from chaiwen.ledger.values import agree, says_dead


def test_an_old_value_that_does_not_match_is_reported_and_accepted(book):
    (finding,) = book.commit(5, changes=[change("kuang", "realm", "筑基", "金丹")])["findings"]
    assert cited([finding]) == [("old_value", 5, 1)]
    assert (finding["line"], finding["other_quote"]) == (3, PROSE.split("\n")[2])
    assert book.state("kuang") == {"realm": "金丹"}
    assert book("continuity") == [finding]
    assert book("continuity", "--to", 4) == []


def test_old_values_are_followed_within_a_chapter_and_into_nested_fields(book):
    steps = [change("kuang", "realm", "练气", "筑基"), change("kuang", "realm", "筑基", "金丹")]
    assert not book.commit(2, changes=[*steps, change("lin", "power", "?", {"realm": "练气"})])["findings"]
    assert cited(book.commit(3, changes=[change("lin", "power.realm", "筑基", 1)])["findings"]) == [("old_value", 3, 2)]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("三股", "3 股", True),
        ("筑基", "築基后期", True),
        ("甜、酸", ["酸", "甜"], True),
        (19, "十九岁", True),
        ("三股", "八股", False),
        (1, 12, False),
        ("甜", "甜、酸", False),
        ("武师", "大武师", False),
        ("练气三层", "练气三十层", False),
        ("二百丈", "两百丈", True),
    ],
)
def test_values_agree_by_meaning(one, other, same):
    assert agree(one, other) == agree(other, one) == same


def test_death_is_told_from_its_near_misses():
    assert all(says_dead("status", word) for word in ("死亡", "已死", "戰死", "dead", "重伤身亡"))
    assert not any(says_dead("status", word) for word in ("假死", "濒死", "生死不明", "险些身亡", "存活", "死守城门"))
    assert (says_dead("alive", False), says_dead("location", "死亡谷")) == (True, False)


def test_the_dead_may_be_mentioned_remembered_or_revived_but_may_not_act(book):
    assert not book.commit(2, present=["zi"], changes=[change("zi", "status", None, "死亡")])["findings"]
    assert not book.commit(3, seen=[{"id": "zi"}], scenes=[{"characters": ["zi"], "flashback": True}])["findings"]
    assert cited(book.commit(4, present=["訾半仙"])["findings"]) == [("dead_acts", 4, 2)]
    assert cited(book.commit(5, events=[obtains("zi")])["findings"]) == [("dead_acts", 5, 2)]
    assert not book.commit(6, present=["zi"], changes=[change("zi", "status", "死亡", "存活")])["findings"]
    assert not book.commit(7, present=["zi"])["findings"]


def test_an_item_changes_hands_only_from_its_owner(book):
    book.commit(2, events=[obtains("kuang")])
    assert cited(book.commit(3, events=[obtains("lin")])["findings"]) == [("two_owners", 3, 2)]
    assert cited(book.commit(3, events=[obtains("lin", from_owner="zi")])["findings"]) == [("two_owners", 3, 2)]
    assert not book.commit(3, events=[obtains("lin", from_owner="邝青石")])["findings"]
    assert not book.commit(4, events=[obtains("zi")], changes=[change("dao", "owner", "lin", "zi")])["findings"]
    assert not book.commit(5, changes=[change("dao", "owner", None, "无")])["findings"]
    assert not book.commit(6, events=[obtains("lin")], changes=[change("lin", "status", None, "死亡")])["findings"]
    assert not book.commit(7, events=[obtains("kuang")])["findings"]
    assert cited(book.commit(6, events=[obtains("lin")])["findings"]) == [("two_owners", 7, 6)]


@pytest.mark.parametrize(
    ("payload", "due"),
    [({"urgency": 100}, 22), ({}, 102), ({"expected_payoff": 9}, 9), ({"expected_payoff": "5章之内"}, 7)],
)
def test_a_loop_is_overdue_after_its_chapter_until_it_is_closed(book, payload, due):
    far = event("open_loop_created", "far", content="远", urgency=20)
    book.commit(2, events=[event("open_loop_created", "bell", content="钟", **payload), far])
    assert not book.commit(due)["findings"]
    assert cited(book.commit(due + 1)["findings"]) == [("overdue", due + 1, 2)]
    assert "钟（第2章，已逾期）" in book("brief")
    assert not book.commit(900, events=[event("open_loop_closed", "bell")])["findings"]
    assert [loop["id"] for loop in book("index", "open-loops")] == ["far"]


def test_threads_that_share_a_character_as_subject_stay_apart(book):
    planted = [event("open_loop_created", "kuang", content=text) for text in ("谁在敲钟", "断水刀的来历")]
    book.commit(2, events=planted)
    book.commit(3, events=[event("open_loop_closed", "kuang", content="说出了刀的来历")])
    assert [loop["content"] for loop in book("index", "open-loops")] == ["谁在敲钟"]


def test_a_revision_names_the_later_chapters_that_it_contradicts(book):
    book.commit(2, events=[event("open_loop_created", "bell", content="钟")], entities=[person("he", "何九")])
    book.commit(4, changes=[change("kuang", "realm", "练气", "筑基")])
    book.commit(5, present=["zi"])
    book.commit(6, events=[event("open_loop_closed", "bell")])
    book.commit(7, present=["he"])
    outcome = book.commit(2, changes=[change("kuang", "realm", "练气", "金丹"), change("zi", "status", None, "死亡")])
    kinds = ["old_value", "dead_acts", "unplanted", "unintroduced"]
    assert cited(outcome["findings"]) == [(kind, chapter, 2) for chapter, kind in enumerate(kinds, 4)]
    assert [finding["kind"] for finding in book("continuity")] == kinds


def test_edited_prose_is_noticed_but_saving_or_renaming_is_no_edit(book):
    path = book.write(1)
    path.write_bytes(PROSE.replace("\n", "\r\n\r\n").encode("gb18030"))
    path = path.rename(path.with_name("第1章 新名.txt"))
    assert book("continuity") == []
    path.write_bytes(PROSE.replace("断水刀", "斩浪刀").encode())
    assert cited(book.commit(2)["findings"]) == cited(book("continuity")) == [("prose_edited", 1, 1)]
    book.write(4)
    assert [book("preflight")[key] for key in ("committed", "uncommitted", "edited")] == [["1-2"], ["4"], ["1"]]
    path.unlink()
    assert "读不到" in book("continuity")[0]["message"]


def test_the_brief_says_who_is_where_and_what_is_owed(empty):
    assert "还没有" in empty("brief")
    changes = [change("kuang", "location", None, "渡口"), change("zi", "status", None, "死亡")]
    events = [obtains("kuang"), event("promise_created", "p", content="带她过河")]
    empty.commit(1, entities=CAST, present=["kuang", "zi"], changes=changes, events=events, handoff="天亮了")
    empty.commit(2, changes=[change("kuang", "location", None, "对岸")])
    page = empty("brief", "--chapter", 2)
    for line in ("承接：天亮了", "邝青石：位置 渡口；持有 断水刀", "訾半仙：已死（第1章）", "承诺：带她过河（第1章）"):
        assert f"- {line}\n" in page
    assert "位置 对岸；" in empty("brief")
    empty.commit(3, scenes=[{"location": place, "characters": ["kuang"]} for place in ("船上", "城里")])
    empty.commit(4)
    assert "位置 城里（第3章）" in empty("brief")


def test_sparing_an_owner_in_a_revision_contradicts_the_heir_s_chapter(book):
    book.commit(2, events=[obtains("lin")])
    book.commit(3, changes=[change("lin", "status", None, "死亡")])
    assert not book.commit(4, events=[obtains("kuang")])["findings"]
    assert cited(book.commit(3)["findings"]) == [("two_owners", 4, 2)]
