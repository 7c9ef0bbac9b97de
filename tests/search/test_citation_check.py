"""`search --check`, on answers as a model writes them."""

import json

import pytest

from making import EXAMPLE, shelve


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    (path := tmp_path_factory.mktemp("书") / "书.txt").write_bytes(EXAMPLE.read_bytes())
    root = shelve(path).root
    (root / "章节").mkdir()
    (root / "章节/第1章_摘要.md").write_text("P1 **牙**：类型行动 | 传牙 | 涉及无\n<!-- ¶1-3 -->\n", "utf-8")
    return root


@pytest.fixture
def faults(chaiwen, root, tmp_path):
    def check(answer):
        (tmp_path / "答.md").write_text(answer, "utf-8")
        status, output = chaiwen("search", root, "--check", "答.md", "--json")
        found = [fault["fault"] for fault in json.loads(output)["faults"]]
        assert status == bool(found)
        return found

    return check


@pytest.mark.parametrize(
    "answer",
    [
        "代价是「咬一口，它收你一样味道」（第1章 ¶8）。",
        "「咬一口……收了不還」(《一口咬到井底》第一章 ¶6-8)，这叫“有价异能”。",
        "「那颗牙自己会走」（第1章 P1）",
        "「一共五口」，可是「收了不还」（第1章 ¶6、¶8）",
        "| 1 | 「五口以后呢？咬一口」（第1章 ¶7-8） | 「齐的」（第1章 ¶67） |",
        "他咬了四回（第1、3、6、8章），很疼（见下）。",
        "「收了不还」（第1章 ¶8）。第1章 ¶6 和 ¶7 是铺垫。",
        "书里没有写他的父母。",
    ],
)
def test_a_true_answer_passes(faults, answer):
    assert faults(answer) == []


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("「咬一口，它收你两样味道」（第1章 ¶8）", "所引的段落里没有"),
        ("“咬一口，它收你两样味道”（第1章 ¶8）", "所引的段落里没有"),
        ("「收了不还……咬一口」（第1章 ¶8）", "所引的段落里没有"),
        ("「它收你一样味道」（第1章 ¶9）", "在第1章 ¶8"),
        ("「它收你一样味道」（第1章 P1）", "在第1章 ¶8"),
        ("「它收你一样味道」（第1章 P2）", "没有 P2"),
        ("「它收你一样味道」（第13章 ¶8）", "没有第13章"),
        ("「它收你一样味道」（第1章 ¶8-200）", "¶1 到 ¶91"),
        ("「它收你一样味道」（《别的书》第1章 ¶8）", "没有《别的书》"),
        ("「它收你一样味道」（第1章 ¶8；第2章 ¶3）", "第2章 ¶3 没有引文"),
        ("他父母死于水灾，「味道」（第1章 ¶8）。", "没有引文"),
        ("师父说「咬一口少十年寿」。", "没有出处"),
        ("见第1章 ¶800。", "¶1 到 ¶91"),
        ("他父母死于水灾。", "没有一处出处"),
    ],
)
def test_a_false_or_unsupported_citation_fails(faults, answer, reason):
    (fault,) = faults(answer)
    assert reason in fault
