"""Writing a book's findings into 选题决策.md. The example's genre is 古代市井奇幻·盐井打捞."""

import pytest

from making import EXAMPLE

ANALYZE = "analyze", EXAMPLE, "--full", "--replay", EXAMPLE.with_name("answers")


def decisions(*genres, reason="- **能爆的原因**：有代价的金手指（`待拆文验证`）"):
    topics = (
        f"### 选题 {n}：方向{n}\n- **题材组合**：{genre}\n{reason}\n- 风险：待拆文验证\n\n"
        for n, genre in enumerate(genres, 1)
    )
    return f"# 选题决策\n\n## 推荐选题\n\n{''.join(topics)}## 备注\n我的话"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("gb18030", "\r\n")])
def test_the_one_matching_topic_is_filled_once(encoding, newline, chaiwen, tmp_path):
    path, before = tmp_path / "选题决策.md", decisions("都市 + 系统", "市井奇幻 + 行当文")
    path.write_text(before, encoding=encoding, newline=newline)
    original = path.read_bytes()
    assert "选题 2" in chaiwen(*ANALYZE)[1]
    after = path.read_bytes().decode("utf-8")
    head, _, tail = before.replace("\n", newline).rpartition("`待拆文验证`")
    assert after.startswith(f"{head}本书拆解支撑：读者需求：")
    assert after.endswith(
        f"（拆文库/一口咬到井底/拆文报告.md、剧情/情绪模块.md、剧情/节奏.md）。只拆了这一本，仍是假设{tail}"
    )
    assert "EM-001" in after
    assert [backup.read_bytes() for backup in tmp_path.glob("拆文库/*/_备份/*")] == [original]
    assert "选题" not in chaiwen(*ANALYZE)[1]
    assert path.read_bytes().decode("utf-8") == after


@pytest.mark.parametrize("genres", [("古代 + 权谋", "奇幻 + 探案"), ("都市", "西式奇幻")])
def test_several_or_doubtful_matches_are_put_to_the_author(genres, chaiwen, tmp_path):
    (path := tmp_path / "选题决策.md").write_text(decisions(*genres), encoding="utf-8")
    assert "2. 方向2" in chaiwen(*ANALYZE)[1]
    assert path.read_text("utf-8") == decisions(*genres)
    assert chaiwen("backfill", "拆文库/一口咬到井底", "--topic", 2)[0] == 0
    assert ["本书拆解支撑" in part for part in path.read_text("utf-8").split("### ")] == [False, False, True]
    assert chaiwen("backfill", "拆文库/一口咬到井底", "--topic", 2)[0] == 2


@pytest.mark.parametrize(
    "text",
    [
        decisions("都市 + 系统"),
        decisions("奇幻", reason="- 卖点：新"),
        decisions("奇幻", reason="- 能爆的原因：已验证"),
        "坏了",
    ],
)
def test_otherwise_nothing_is_said_or_changed(text, chaiwen, tmp_path):
    (path := tmp_path / "选题决策.md").write_text(text, encoding="utf-8")
    code, out = chaiwen(*ANALYZE)
    assert (code, "选题" in out, path.read_text("utf-8")) == (0, False, text)


def test_next_fills_the_topic_when_no_job_is_left(chaiwen, tmp_path):
    chaiwen(*ANALYZE)
    (tmp_path / "选题决策.md").write_text(decisions("都市 + 系统", "市井奇幻 + 行当文"), encoding="utf-8")
    assert "选题 2" in chaiwen("next", "拆文库/一口咬到井底", "--full")[1]
