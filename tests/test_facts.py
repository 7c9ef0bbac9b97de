"""Finding hard facts in a sentence and looking them up."""

import cn2an
import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaiwen.evidence.address import Address
from chaiwen.evidence.amounts import amounts_in
from chaiwen.evidence.checks import examine
from chaiwen.evidence.claims import claims_in, sentences
from chaiwen.evidence.passages import Passage, Passages
from chaiwen.evidence.roster import Roster
from chaiwen.evidence.witness import Note, Witness
from chaiwen.source.paragraphs import paragraphs_of

CHAPTERS = {
    1: """邝青石欠了米行三千两银子，已经还了八百两。
渡口离县城四十里，一共九个船夫。
蔺小满说：“这条船我是不会卖的。”
“明天天亮以前把钱送来。”訾半仙说。
筑基期的訾半仙冷冷看着邝青石。""",
    2: """石头又走了三百多步，才看见灯火。
那天夜里，邝青石突破到炼气，浑身是汗。
蔺小满的嫁妆是六十两。""",
}
TRADITIONAL = opencc.OpenCC("s2t").convert
quick = settings(derandomize=True, max_examples=150, deadline=None)


def findings(sentence, script=str):
    book = Passages(list(CHAPTERS), lambda number: paragraphs_of(script(CHAPTERS[number])))
    roster = Roster([("邝青石", ["石头"]), ("蔺小满", []), ("訾半仙", [])])
    notes = {1: {1: Note(Passage(Address(1, 1), "邝青石欠米行五千两"), "邝青石", (1, 1))}}
    return [finding for claim in claims_in(sentence) for finding in examine(claim, Witness(book, roster, notes))]


def alarms(found):
    return [finding for finding in found if finding.is_fault or finding.is_doubt]


@pytest.mark.parametrize("script", [str, TRADITIONAL])
@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("邝青石欠米行3000两[1¶1]", "amount"),
        ("欠了3千两[1.1]", "amount"),
        ("渡口離縣城四十里[1]", "amount"),
        ("他走了约三百步[2¶1]", "amount"),
        ("邝青石看见灯火[2¶1]", "name"),
        ("蔺小满说「这条船我是不会卖的」[1¶3]", "speaker"),
        ("訾半仙说「明天天亮以前把钱送来」[1¶4]", "speaker"),
        ("她只回了一句「这条船……不会卖的」[1¶3]", "quote"),
        ("訾半仙是筑基[1¶5]", "rank"),
        ("石头突破到炼气[2¶2]", "rank"),
    ],
)
def test_true_facts_are_found(sentence, kind, script):
    found = findings(sentence, script)
    assert alarms(found) == []
    assert (kind, "checked") in [(finding.kind, finding.verdict) for finding in found]


@pytest.mark.parametrize(
    "sentence",
    [
        "三条线在这里会合，只用了两三行[1¶1]",
        "他还欠二千二百两[1¶1]",
        "这是「先抑后扬的写法」[1.1]",
        "她的意思是「船不卖」[1¶3]",
        "蔺小满说「这条船不会卖」[1¶3]",
        "訾半仙气得火冒三丈[1¶4]",
        "比如让主角欠下五万两",
        "每章 3000 字，张力十足[1]",
        "邝青石只是炼气，还欠着米行的银子[1¶1]",
        "蔺小满有六十两嫁妆，却不肯卖船[1¶3]",
        "救下金、刘两家的女儿[1¶1]",
        "他把蔺小的书还了[1¶1]",
    ],
)
def test_the_analysts_own_words_and_sums_are_not_accused(sentence):
    assert alarms(findings(sentence)) == []


def test_a_word_near_the_name_of_someone_who_is_not_there_is_only_a_doubt():
    assert [[found.verdict for found in alarms(findings(f"訾半天没说话[{at}¶1]"))] for at in (1, 2)] == [
        ["not_found"],
        ["doubtful"],
    ]


def test_the_start_of_a_name_is_no_part_of_a_rank():
    assert [rank.text for rank in Roster([("王二麻", [])]).ranks_in("合斗王二麻，斗王王二麻")] == ["斗王"]


@pytest.mark.parametrize("script", [str, TRADITIONAL])
@pytest.mark.parametrize(
    ("sentence", "kind", "sure"),
    [
        ("邝青石欠米行五千两[1.1]", "amount", True),
        ("渡口离县城70里[1¶2]", "amount", True),
        ("邝青石欠了米行六十两银子[1¶1]", "amount", True),
        ("邝青石已是筑基[1¶5]", "rank", True),
        ("蔺小满刚刚考上筑基[1¶5]", "rank", True),
        ("邝青石突破到筑基，浑身是汗[2¶2]", "rank", True),
        ("那天夜里突破到筑基[2¶2]", "rank", True),
        ("邝青石突破到金丹[2¶2]", "rank", True),
        ("邝青石说「这条船我是不会卖的」[1¶3]", "speaker", True),
        ("蔺小满说「明天天亮以前把钱送来」[1¶4]", "speaker", True),
        ("她喊道「谁也别想拦住老娘」[1¶3]", "quote", True),
        ("她说「这条船我是不敢卖的」[1¶3]", "quote", False),
        ("赵德海上门讨债[1¶1]", "name", True),
        ("邝青山欠了钱[1¶1]", "name", False),
        ("蔺小满哭了一场，「我这辈子没求过人」[1]", "quote", False),
    ],
)
def test_false_facts_are_faults_with_a_passage(sentence, kind, sure, script):
    (fault,) = [finding for finding in findings(sentence, script) if finding.is_fault]
    assert (fault.kind, fault.sure) == (kind, sure)
    assert fault.passage.text in script("".join(CHAPTERS.values()))


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("渡口一共七个船夫[1¶2]", "amount"),
        ("米行催债，三个船夫都来了[1-2]", "amount"),
        ("訾半仙看见灯火[2¶1]", "name"),
        ("蔺小满欠米行的钱[1.1]", "name"),
        ("用「渡口离县城不远」一类的话收尾[1]", "quote"),
        ("留人靠「盼她卖又怕她卖」，结尾再添一笔债[1¶3]", "quote"),
        ("邝青石欠了钱，后来成了筑基[1¶5]", "rank"),
    ],
)
def test_weak_signals_are_only_doubts(sentence, kind):
    assert [(found.kind, found.verdict, found.sure) for found in alarms(findings(sentence))] == [
        (kind, "doubtful", False)
    ]


@quick
@given(st.integers(2, 10**10))
def test_an_amount_is_the_same_in_either_spelling(value):
    spellings = (cn2an.an2cn(value), cn2an.an2cn(value).replace("二千", "两千"), str(value), f"{value:,}")
    assert {(a.value, a.unit) for numeral in spellings for a in amounts_in(f"银{numeral}两。")} == {(value, "两")}


@quick
@given(
    st.lists(
        st.sampled_from([*"「」“”。！，[]¶.-第初万亿两廿0一十", "邝青石", "说", "筑基", "[1.1]", "[9¶9]", "[2-1]"])
    )
)
def test_any_text_is_cut_without_loss_and_findings_lie_inside_it(pieces):
    text = "".join(pieces)
    assert "".join(sentences(text)) == text
    assert all(0 <= finding.start < finding.end <= len(text) for finding in findings(text))
