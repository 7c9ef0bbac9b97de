"""The prompts say what the code checks."""

import json
import re

import pytest

from chaiwen.library.book import Paragraph
from chaiwen.stages.job import ANALYST, EXTRACTOR
from chaiwen.stages.prompts import REFERENCES, instructions
from chaiwen.stages.summary import model
from chaiwen.stages.summary.compact import WIDTHS
from chaiwen.stages.summary.job import accept_summary
from chaiwen.stages.summary.json_form import JsonSummary
from standin.answers import FORMS

EXTRACTOR_PROMPT = instructions(EXTRACTOR, "summary").prompt
TEXTS = ["卞阿橹人称卞老橹。", "卢照水付钱。", "他追上岸。", "镯子上有字。"]
PARAGRAPHS = [Paragraph(number, text, True, False) for number, text in enumerate(TEXTS, 1)]


def blocks(prompt, language):
    return re.findall(rf"```{language}\n(.*?)```", prompt, re.DOTALL)


def differences(shown, schema, definitions, where=""):
    """Where a prompt's skeleton departs from the form: its keys, its value lists, and which fields must cite."""
    if "$ref" in schema:
        yield from differences(shown, definitions[schema["$ref"].rpartition("/")[2]], definitions, where)
    elif "anyOf" in schema:
        yield from differences(shown, schema["anyOf"][0], definitions, where) if shown is not None else ()
    elif "enum" in schema:
        yield from [where] if shown.split("/") != schema["enum"] else []
    elif schema["type"] == "object":
        yield from (f"{where}.{key}" for key in shown.keys() ^ schema["properties"].keys())
        for key in shown.keys() & schema["properties"].keys():
            yield from differences(shown[key], schema["properties"][key], definitions, f"{where}.{key}")
    elif schema["type"] == "array":
        yield from differences(shown[0], schema["items"], definitions, where)
    elif isinstance(shown, str) != (schema["type"] == "string") or ("※" in str(shown)) != (
        schema.get("format") == "cited"
    ):
        yield where


def test_every_reference_page_belongs_to_a_form():
    assert {path.stem for path in REFERENCES.iterdir()} == set(FORMS)


@pytest.mark.parametrize("kind", FORMS)
def test_the_skeleton_in_a_prompt_is_its_form(kind):
    schema = FORMS[kind].model_json_schema()
    (skeleton,) = blocks(instructions(ANALYST, kind).prompt, "json")
    assert list(differences(json.loads(skeleton), schema, schema.get("$defs", {}))) == []


def test_the_extractor_is_given_the_value_lists_and_limits():
    lists = model.KINDS, model.THEMES, model.TONES, model.PACES, model.TECHNIQUES, model.EFFECTS, model.IMPORTANCE
    for values in (*lists, model.HOOKS):
        assert f"：{'/'.join(values)}\n" in EXTRACTOR_PROMPT
    for limit in (
        f"{model.FEWEST_POINTS}-{model.MOST_POINTS} 个",
        f"最多 {model.MOST_QUOTES} 处",
        f"{model.LONGEST_TITLE} 字以内",
        f"{model.LONGEST_QUOTE} 字以内",
    ):
        assert limit in EXTRACTOR_PROMPT


def test_the_extractors_skeletons_are_its_forms():
    assert {line.split("|")[0]: line.count("|") for line in blocks(EXTRACTOR_PROMPT, "text")[0].splitlines()} == WIDTHS
    schema = JsonSummary.model_json_schema()
    unused = set(differences(json.loads(blocks(EXTRACTOR_PROMPT, "json")[0]), schema, schema["$defs"]))
    assert unused == {".chapter_number", ".title", ".plot_points.id"}


def test_the_extractors_examples_pass_the_checks():
    assert len(accept_summary(blocks(EXTRACTOR_PROMPT, "text")[1], PARAGRAPHS).points) == 2
    assert len(accept_summary(blocks(EXTRACTOR_PROMPT, "markdown")[0], PARAGRAPHS).points) == 1


def test_a_json_answer_reads_as_the_same_summary_as_markdown():
    from_markdown = accept_summary(blocks(EXTRACTOR_PROMPT, "markdown")[0], PARAGRAPHS)
    answer = json.loads(blocks(EXTRACTOR_PROMPT, "json")[0]) | {"summary": from_markdown.synopsis}
    answer["key_events"] = ["卞阿橹得到亡妻的银镯"]
    row = "客人与亡妻有关", "让镯子在讨价还价中出现", "延迟揭示", "好奇", "借琐事送出物证"
    answer["key_information_expansion"] = [dict(zip(answer["key_information_expansion"][0], row, strict=True))]
    answer["chapter_formula"] = {
        "emotion_flow": {"start": "疲惫", "build": "恼火", "turn": "震动", "close": "隐忍"},
        "rhythm_ratio": {"slow_setup": "40%", "fast_conflict": "30%", "payoff": "0%", "hook_space": "30%"},
        "structure_formula": ["讨钱（制造接触）", "认字（抛出疑问）"],
        "core_technique": "主角认出了却不问",
        "hook_and_foreshadowing": "结尾卡点：镯子从何而来；埋设/回收伏笔：旧币 → 暗示来历",
    }
    answer["characters"] = [
        {"name": "卞阿橹", "importance": "major", "aliases": ["卞老橹"], "performance": "追讨船钱，认出镯子后没有声张"}
    ]
    answer["plot_points"][0] |= {"title": "镯子上的字", "event": "卞阿橹认出镯子内侧刻着亡妻的小名", "type": "信息揭示"}
    answer["plot_points"][0] |= {
        "characters": ["卞阿橹"],
        "location": "渡口",
        "item": "银镯",
        "themes": ["悬念"],
        "tone": "压抑",
    }
    assert accept_summary(json.dumps(answer), PARAGRAPHS) == from_markdown
