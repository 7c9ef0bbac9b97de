"""Who is who: what the model is shown, and what code makes of its answers."""

import json

import pytest

from chaiwen.evidence.address import Address
from chaiwen.library.book import Chapter
from chaiwen.stages.cast import Identities, merge_cast
from chaiwen.stages.corrections.reading import read_corrections
from chaiwen.stages.forms import read_form
from chaiwen.stages.mermaid import Arrow, flowchart
from chaiwen.stages.story import Story
from chaiwen.stages.summary.model import Formula, Mention, Point, Summary
from making import analyse
from peopled import peopled_book


def story_of(*chapters):
    """A chapter is a list of points, and a point is the names in it. A name in lower rank ends with `-`."""

    def entry(number, points):
        words = dict.fromkeys(" ".join(points).split())
        cast = tuple(Mention(w.rstrip("-"), "supporting" if "-" in w else "major", (), "在场") for w in words)
        people = (tuple(point.replace("-", "").split()) for point in points)
        rows = (Point(n, "题", "行动", "事", who, "", "", "", "日常", "轻松") for n, who in enumerate(people, 1))
        heading = {"author_number": number, "kind": "chapter", "title": "题", "volume": "", "start_line": 1}
        summary = Summary("概要", (), (), Formula(*"一二三四五"), cast, tuple(rows))
        return Chapter(**heading, number=number, chars=1000, digest=str(number)), summary

    return Story(tuple(entry(number, points) for number, points in enumerate(chapters, 1)))


def alias(name, kind="绰号", confidence=0.9, chapters=""):
    return {"name": name, "kind": kind, "confidence": confidence, "evidence": "见[1]", "chapters": chapters}


def person(name, *aliases, role="配角", namesake=None):
    namesake = namesake and dict(zip(("label", "chapters"), namesake, strict=True))
    return {"name": name, "role": role, "subplot": False, "namesake": namesake, "aliases": list(aliases)}


def merged(story, *verdicts, author=""):
    """A verdict is a stretch's chapters followed by the people in the answer."""
    read = [(run, read_form(Identities, json.dumps({"people": people}), [Address(1)])) for run, *people in verdicts]
    return {p.name: p for p in merge_cast(story, read, read_corrections(author))}


def chapters_of(cast):
    return {name: found.chapters for name, found in cast.items()}


def test_only_sure_and_unshared_names_merge():
    story = story_of(["卞阿橹"], ["老橹"], ["卞阿橹 卢照水"], ["卢掌柜"], ["卢三娘"], ["船老大", "照水"])
    people = (
        person("卞阿橹", alias("老橹", confidence=0.85), alias("船老大", "头衔", 1), role="主角"),
        person("卢照水", alias("卢掌柜", "姓氏称呼"), alias("照水", "专名", 0.8), role="反派"),
        person("卢三娘", alias("卢掌柜", "姓氏称呼")),
    )
    assert {name: (p.tier, p.chapters) for name, p in merged(story, (range(7), *people)).items()} == {
        "卞阿橹": ("主角", [1, 2, 3]),
        "卢照水": ("反派", [3]),
        "卢三娘": ("功能角色", [5]),
        "卢掌柜": ("待确认的称呼", [4]),
        "船老大": ("待确认的称呼", [6]),
        "照水": ("待确认的称呼", [6]),
    }


def test_one_form_of_address_means_different_people_in_different_chapters():
    story = story_of(["卢照水", "卢三娘"], *[["卢掌柜"]] * 4)
    people = (
        person("卢照水", alias("卢掌柜", "姓氏称呼", chapters="2、5")),
        person("卢三娘", alias("卢掌柜", "姓氏称呼", chapters="第3-4章、5")),
    )
    assert chapters_of(merged(story, (range(6), *people))) == {"卢照水": [1, 2], "卢三娘": [1, 3, 4], "卢掌柜": [5]}


def test_people_of_the_very_same_name_stay_apart():
    people = person("王五", namesake=("车夫", "1-2")), person("王五", alias("快刀五"), namesake=("镖头", "3"))
    cast = merged(story_of(["王五"], ["王五"], ["王五"], ["快刀五"]), (range(5), *people))
    assert chapters_of(cast) == {"王五（车夫）": [1, 2], "王五（镖头）": [3, 4]}


def test_a_name_carries_across_stretches_but_a_form_of_address_does_not():
    story = story_of(["卞阿橹", "卢照水"], ["老橹", "卢师兄"], ["老橹", "浪里蛟"], ["卢师兄"], ["卞阿橹"])
    first = [1, 2], person("卞阿橹", alias("老橹")), person("卢照水", alias("卢师兄", "姓氏称呼"))
    second = [3, 4, 5], person("老橹", alias("浪里蛟"), alias("卞阿橹", "专名"))
    assert chapters_of(merged(story, first, second)) == {"卞阿橹": [1, 2, 3, 5], "卢照水": [1, 2], "卢师兄": [4]}


def test_a_nickname_that_passes_to_another_joins_nobody_to_nobody():
    story = story_of(["卞阿橹"], ["浪里蛟"], ["卢照水"], ["浪里蛟"])
    cast = merged(story, ([1, 2], person("卞阿橹", alias("浪里蛟"))), ([3, 4], person("卢照水", alias("浪里蛟"))))
    assert chapters_of(cast) == {"卞阿橹": [1, 2], "卢照水": [3, 4]}


def test_an_attendant_is_not_a_core_figure_and_a_share_is_judged_within_an_arc():
    scene = ["卞阿橹"] * 9
    chapters = [[*scene, "卞福-"]] * 8 + [[*scene, "卢照水"]] * 7 + [scene] * 200 + [[*scene, "卢照水"]]
    cast = merged(story_of(*chapters))
    assert (cast["卞福"].tier, cast["卢照水"].tier) == ("功能角色", "核心配角")


STORY = story_of(["卞阿橹", "卢照水"], ["老橹", "王五"], ["王五", "浪里蛟"], ["卢掌柜"])
VERDICT = range(5), person("卞阿橹", alias("老橹"), role="主角"), person("卢照水", alias("卢掌柜", "姓氏称呼"))
JUDGED = {"卞阿橹": [1, 2], "卢照水": [1, 4], "王五": [2, 3], "浪里蛟": [3]}


@pytest.mark.parametrize(
    ("author", "changes"),
    [
        ("合并：浪里蛟、老橹", {"浪里蛟": [1, 2, 3], "卞阿橹": None}),
        ("合并：卞阿橹、浪里蛟\n合并：浪里蛟、王五", {"卞阿橹": None, "王五": None, "浪里蛟": [1, 2, 3]}),
        ("分开：老橹、卞阿橹", {"卞阿橹": [1], "老橹": [2]}),
        ("分开：卢照水、卢掌柜", {"卢照水": [1], "卢掌柜": [4]}),
        ("指认：第3章的王五 → 王五（车夫）", {"王五": [2], "王五（车夫）": [3]}),
        ("指认：第4章的卢掌柜 → 老橹", {"卢照水": [1], "卞阿橹": [1, 2, 4]}),
    ],
)
def test_the_author_overrules_the_model(author, changes):
    assert chapters_of(merged(STORY, VERDICT)) == JUDGED
    assert chapters_of(merged(STORY, VERDICT, author=author)) == {k: v for k, v in (JUDGED | changes).items() if v}


def test_a_merged_person_keeps_the_role_and_all_the_names():
    hero = merged(STORY, VERDICT, author="合并：浪里蛟、卞阿橹")["浪里蛟"]
    assert (hero.tier, hero.aliases) == ("主角", ["卞阿橹", "老橹"])


def test_every_name_is_shown_with_passages_and_an_invented_one_is_refused(tmp_path):
    def points(number):
        return [
            f"卞阿橹 {'王五' if number in (1, 9) else '卢照水'}",
            *(f"路{chr(0x5F00 + 30 * number + n)}客" for n in range(30)),
        ]

    def invent(request):
        invented = json.dumps({"people": [person("卞阿橹", alias("浪里蛟"))]})
        return invented if (request.job_id, request.attempt) == ("cast", 1) else None

    runner, tally = analyse(peopled_book(tmp_path, 10, points), invent)
    first, second = (request.packet for request in runner.requests if request.job_id == "cast")
    assert len(tally.cast) > 280
    assert all(found.name in first for found in tally.cast)
    assert "\n- 王五\n[1¶1] 卞阿橹同王五" in first
    assert "\n[9¶1] 卞阿橹同王五" in first
    assert "名单里没有「浪里蛟」" in second


def test_names_stay_text_in_the_graph():
    lines = flowchart([Arrow('甲"]; click p0 href "x', "end", "<b>|```\n%%", True)]).splitlines()
    assert lines[2:] == [
        '  p0["甲#34;#93;#59;#32;click#32;p0#32;href#32;#34;x"]',
        '  p1["end"]',
        '  p0 -.->|"#60;b#62;#124;#96;#96;#96;#10;#37;#37;"| p1',
        "```",
    ]
