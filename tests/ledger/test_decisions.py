"""What the author settles outlasts a new extraction, for as long as it applies, until it is taken back."""

import pytest
from keeping import PROSE, event
from test_drafts import caught_up
from test_replay import assert_equals_a_rebuild

TEXT = PROSE + "船头坐着个瘦猴，船尾的黑影一声不吭。\n"
ASKS = "待定|2|邝木头\n待定|5|瘦猴\n待定|5|黑影\n大纲|漏写|邝青石在渡口拔刀\n摘要|完"
OTHER = "雨下了一整夜，谁也没有出门，灶上的粥熬干了三回。"


def called(book, word):
    everyone = book("index", "get-core-entities", "--all")
    return [e["id"] for e in everyone if word in book("index", "get-aliases", "--entity", e["id"])["aliases"]]


def loops(book):
    return [loop["id"] for loop in book("index", "open-loops")]


def pending(book):
    return [(item["chapter"], item["mention"]) for item in book("preflight")["pending"]]


def redone(book, draft, text=TEXT + "又添了一句。"):
    book.write(3, text)
    work, (request,) = caught_up(book, draft)
    return work.done[0] if work.done else work.refused[3].details, request.packet


@pytest.fixture
def settled(book):
    book.commit(2, events=[event("open_loop_created", "bell", content="井底的钟")])
    redone(book, ASKS, TEXT)
    names = ["--name", "邝木头", "邝青石", "--name", "瘦猴", "new", "--name", "黑影", "skip"]
    book("resolve", "--chapter", 3, *names, "--waive-outline", "--close", "bell")
    return book


@pytest.mark.parametrize(
    "draft",
    [
        ASKS.replace("邝青石在渡口拔刀", "邝青石拔了刀。"),
        "摘要|完",
        "称呼|lin|邝木头|0.95\n称呼|zi|黑影|0.9\n新|hou|角色|瘦猴\n场景|5|船上|hou|坐着\n收|4|bell|是风\n摘要|完",
    ],
)
def test_decisions_stand_whether_the_model_asks_again_is_silent_or_disagrees(settled, draft):
    outcome, packet = redone(settled, draft)
    assert (outcome["status"], outcome["findings"]) == ("accepted", [])
    assert [called(settled, word) for word in ("邝木头", "瘦猴", "黑影")] == [["kuang"], ["ch3_1"], []]
    assert (loops(settled), pending(settled)) == ([], [])
    assert "「邝木头」就是 kuang" in packet
    assert_equals_a_rebuild(settled)


def test_an_answer_given_to_a_rejected_revision_counts_for_the_next(book):
    redone(book, ASKS, TEXT)
    book("resolve", "--chapter", 3, "--name", "瘦猴", "new", status=1)
    assert [item["mention"] for item in redone(book, ASKS)[0]["pending"]] == ["邝木头", "黑影"]


def test_a_waiver_covers_no_other_node(settled):
    assert redone(settled, ASKS + "\n大纲|漏写|邝青石在渡口收徒")[0]["missed_nodes"] == ["邝青石在渡口收徒"]


def test_a_decision_lapses_aloud_with_what_it_was_about_and_returns_with_it(settled):
    settled.commit(2)
    outcome, _ = redone(settled, "摘要|完", TEXT.replace("瘦猴", "老头"))
    assert [word for word in ("瘦猴", "井底的钟", "邝木头") if word in "".join(outcome["warnings"])] == [
        "瘦猴",
        "井底的钟",
    ]
    assert (outcome["findings"], called(settled, "瘦猴")) == ([], [])
    redone(settled, ASKS)
    assert called(settled, "瘦猴") == ["ch3_1"]


def test_decisions_can_be_changed_and_taken_back_for_good(settled):
    redone(settled, "大纲|漏写|邝青石在渡口拔刀\n摘要|完")
    settled("resolve", "--chapter", 3, "--name", "邝木头", "lin")
    assert called(settled, "邝木头") == ["lin"]
    settled("resolve", "--chapter", 3, "--undo", "邝木头", "--undo", "瘦猴", "--undo", "bell")
    assert (called(settled, "邝木头"), called(settled, "瘦猴"), loops(settled)) == ([], [], ["bell"])
    assert pending(settled) == [(3, "邝木头"), (3, "瘦猴")]
    assert "邝青石在渡口拔刀" in settled("resolve", "--chapter", 3, "--undo", "bell", status=1)["message"]
    settled("resolve", "--chapter", 3, "--undo", "邝青石在渡口拔刀")
    outcome, _ = redone(settled, ASKS, TEXT)
    assert (len(outcome["pending"]), len(outcome["missed_nodes"])) == (2, 1)
    assert_equals_a_rebuild(settled)


def test_decisions_follow_their_text_when_a_chapter_is_put_before_it(settled):
    settled.write(4, TEXT)
    settled.write(3, OTHER)
    work, _ = caught_up(settled, "摘要|完", ASKS)
    assert [len(outcome.get("decisions", ())) for outcome in work.done] == [0, 5]
    assert "[回收]" in (settled.root / ".chaiwen/projections/summaries/ch0004.md").read_text("utf-8")


def test_a_decision_does_not_spread_to_a_chapter_that_repeats_the_text(settled):
    settled.write(4, TEXT)
    assert len(caught_up(settled, ASKS)[0].refused[4].details["pending"]) == 3


def test_one_of_a_person_s_loops_stays_closed_and_the_other_open(book):
    book.commit(2, events=[event("open_loop_created", "lin", content=content) for content in ("她的身世", "她的旧伤")])
    book.commit(3)
    book("resolve", "--chapter", 3, "--close", "她的旧伤")
    book.commit(3)
    assert [loop["content"] for loop in book("index", "open-loops")] == ["她的身世"]
