"""`chaiwen.yaml`, as people type and save it."""

import json
import random
from dataclasses import replace

import pytest

from chaiwen.engine.prices import Price
from chaiwen.engine.settings_file import read_settings
from chaiwen.errors import InputError
from making import shelve, write_book

CLEAN = """\
# 我的设置
small_model: deepseek-chat
effort: low
jobs: 12
prices:
  deepseek-chat:
    input: 0.28
    output: 0.42
  qwen3:8b: {input: 0, output: 0}
stages:
  2:
    jobs: 30
  4b: {model: opus, effort: high}
  4:
    model: qwen3:8b
"""


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, encoding="utf-8", name="chaiwen.yaml", newline="\n"):
        (path := tmp_path / name).write_text(text, encoding=encoding, newline=newline)
        try:
            return replace(read_settings(tmp_path / "拆文库" / "书"), path=None)
        finally:
            path.unlink()

    return write_and_read


def test_a_stage_outranks_its_group_and_the_common_choices(read):
    settings = read(CLEAN)
    asked = ("2", "haiku"), ("2", "sonnet"), ("4a", "haiku"), ("4b", "sonnet")
    assert [settings.model(*pair) for pair in asked] == ["deepseek-chat", "sonnet", "qwen3:8b", "opus"]
    assert (settings.jobs("2"), settings.jobs("3"), settings.capped(4).most_jobs) == (30, 12, 4)
    assert settings.price("2", "deepseek-chat") == Price(0.28, 0.42, 0.28, 0.28)


@pytest.mark.parametrize(
    "saving",
    [{"encoding": name} for name in ("utf-8-sig", "gb18030", "utf-16")]
    + [{"newline": "\r\n"}, {"name": "chaiwen.yml"}, {"name": "chaiwen.yaml.txt"}],
)
def test_however_it_is_saved(saving, read):
    assert read(CLEAN, **saving) == read(CLEAN)


def test_however_it_is_typed(read):
    habits = [
        *((": ", colon) for colon in ("：", ":", " : ", "：　")),
        *(("  ", indent) for indent in ("\t", "　", "    ")),
        *((" 2", name) for name in (" Stage 2", " 逐章摘要", " 第2阶段")),
        (", ", "，"),
        ("12", "１２"),
        ("4b", '"4B"'),
        ("# 我的设置", "```yaml"),
        ("0.28", "$0.28"),
        ("0.42", "0。42 美元"),
        ("small_model", "Small-Model"),
        ("opus", "“Opus”"),
        ("low\n", "LOW#够用了\n\n"),
    ]
    clean, rng = read(CLEAN), random.Random(0)
    for chosen in [[habit] for habit in habits] + [rng.sample(habits, 4) for _ in range(60)]:
        text = CLEAN
        for old, new in chosen:
            text = text.replace(old, new)
        assert read(text) == clean, text


@pytest.mark.parametrize("text", ["", "# 只有注释\n", "stages:\n#  2: {jobs: 3}\n"])
def test_nothing_set_is_the_default(text, read):
    assert read(text) == read("timeout: 900 秒")


def test_yuan_are_converted(read):
    assert read("yuan_per_usd: 8\nprice: {input: ￥2, output: 4元}").price("2", "haiku") == Price(0.25, 0.5, 0.25, 0.25)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("jobs: 2\nmodle: opus", "第 2 行.*是不是 model"),
        ("stages:\n  2:\n    efort: low", "第 3 行.*是不是 effort"),
        ("effort: hihg", "是不是 high"),
        ("stages:\n  7: {jobs: 1}", "不认识「7」"),
        ("stages:\n  2:\n  jobs: 3", "第 2 行.*缩进"),
        ("stages:\n  2:\nmodel: opus", "第 2 行.*缩进"),
        ("stages:\n  2:\n# 贵一点\nmodel: opus", "第 2 行.*缩进"),
        ("stages:\n  - 2", "短横线"),
        ("stages:\n  2: {jobs: 1}\n  逐章摘要: {jobs: 2}", "第 3 行.*两次"),
        ("jobs: 2\njobs: 3", "第 2 行.*两次"),
        ("jobs: 0", "1 到 64"),
        ("jobs: 2.5", "整数"),
        ("jobs: 2\n  effort: low", "第 2 行"),
        ("jobs: 2\neffort low\nmodel: x", "第 2 行"),
        ("model: [a, b]", "只有一个值"),
        ("model: 深度求索", "不是模型名"),
        ("price: {input: 2元, output: 3元}", "yuan_per_usd"),
        ("price: {input: -1, output: 3}", "不是价格"),
        ("price: {input: 1}", "output"),
        ("price:\n  input: 0,28\n  output: 1", "第 2 行.*不是价格"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, complaint, read):
    with pytest.raises(InputError, match=complaint):
        read(text)


def test_any_text_is_read_or_refused_in_words(read):
    rng = random.Random(0)
    for _ in range(300):
        letters = list(CLEAN)
        for _ in range(3):
            letters[rng.randrange(len(letters))] = rng.choice([*":-{}[]&*!|>?'\"\n\t\x01 ，", "", "---\n"])
        try:
            assert read("".join(letters)).most_jobs >= 1
        except InputError as error:
            assert "chaiwen.yaml" in str(error)


def test_the_quote_follows_the_prices_and_names_a_model_without_one(chaiwen, tmp_path):
    root = shelve(write_book(tmp_path)).root

    def quote(text):
        (tmp_path / "chaiwen.yaml").write_text(text, encoding="utf-8")
        return json.loads(chaiwen("scan", root, "--json")[1])["quote"]

    cheap, dear = (quote(f"model: glm\nprices:\n  GLM: {{input: {n}, output: {n}}}") for n in (10, 30))
    assert dear["full"]["usd"] == pytest.approx(3 * cheap["full"]["usd"], abs=0.03)
    assert (cheap["unpriced_models"], quote("model: glm")["unpriced_models"]) == ([], ["glm"])
