"""What code does with the analyst's answers: addresses, packets, people, plot figures and style figures."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chaiwen.evidence.address import Address, cited, spell_out
from chaiwen.evidence.names import is_generic
from chaiwen.library.book import Chapter, Paragraph
from chaiwen.stages.cast import cast_job, merge_cast
from chaiwen.stages.emotion import emotion_job
from chaiwen.stages.job import Faults
from chaiwen.stages.packets import size, within
from chaiwen.stages.plot import assemble
from chaiwen.stages.story import Story
from chaiwen.stages.structure import Structure
from chaiwen.stages.style_figures import measure
from chaiwen.stages.summary.model import Formula, Mention, Point, Summary
from chaiwen.stages.windows import Window, plot_job
from standin.answers import answer


def story_of(*chapters):
    """A chapter is a list of points, and a point is the names in it."""

    def entry(number, points):
        cast = tuple(Mention(name, "major", (), "在场") for name in sorted(set(" ".join(points).split())))
        rows = (
            Point(n, "题", "行动", "事", tuple(p.split()), "", "", "", "日常", "轻松") for n, p in enumerate(points, 1)
        )
        summary = Summary("概要", (), (), Formula(*"一二三四五"), cast, tuple(rows))
        heading = {"author_number": number, "kind": "chapter", "title": "题", "volume": "", "start_line": 1}
        return Chapter(**heading, number=number, chars=1000, digest=str(number)), summary

    return Story(tuple(entry(number, points) for number, points in enumerate(chapters, 1)))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("认输[3.5]，偷账[4.2][12]", "认输（第3章 P5），偷账（第4章 P2；第12章）"),
        ("[3.5-3.8]和[3.5-8]和[3.5-4.1]", "（第3章 P5-8）和（第3章 P5-8）和（第3章 P5 至第4章 P1）"),
        ("[1¶2-1¶4, 2¶1]与[3-5]", "（第1章 ¶2-4；第2章 ¶1）与（第3-5章）"),
        ("[推断]涨了3.5倍", "[推断]涨了3.5倍"),
    ],
)
def test_addresses_are_spelled_out(written, shown):
    assert spell_out(written) == shown


@given(st.text("[]0123.¶-, 甲", max_size=30))
def test_spelling_out_leaves_no_address_behind(text):
    assert cited(spell_out(text)) == []


@given(st.integers(50, 600), st.lists(st.text("甲乙\n ", min_size=1, max_size=200), max_size=30))
def test_lines_are_fitted_to_any_budget(budget, lines):
    fitted = within(budget, lines)
    assert size(fitted) <= budget
    assert not any("\n" in line for line in fitted)
    assert len(fitted) == len(lines) or 41 * len(lines) > budget


@pytest.mark.parametrize(
    ("name", "generic"),
    [
        ("掌櫃", True),
        ("副科长", True),
        ("县长秘书", True),
        ("村民们", True),
        ("雷", True),
        ("李科长", False),
        ("老残", False),
    ],
)
def test_forms_of_address_are_not_names(name, generic):
    assert is_generic(name) == generic


def merged(story, *people):
    def alias(name, kind, confidence):
        return {"name": name, "kind": kind, "confidence": confidence, "evidence": "见[1]"}

    rows = [
        {"name": name, "role": role, "subplot": False, "aliases": [alias(*a) for a in aliases]}
        for name, role, *aliases in people
    ]
    cast = merge_cast(story, cast_job(story).accept(json.dumps({"people": rows})))
    return {person.name: (person.tier, person.chapters) for person in cast}


def test_only_sure_and_unshared_names_merge():
    story = story_of(["卞阿橹"], ["老橹"], ["卞阿橹 卢照水"], ["卢掌柜"], ["卢三娘"], ["船老大", "照水"])
    assert merged(
        story,
        ("卞阿橹", "主角", ("老橹", "绰号", 0.85), ("船老大", "头衔", 1)),
        ("卢照水", "反派", ("卢掌柜", "姓氏称呼", 0.9), ("照水", "专名", 0.8)),
        ("卢三娘", "配角", ("卢掌柜", "姓氏称呼", 0.9)),
    ) == {
        "卞阿橹": ("主角", [1, 2, 3]),
        "卢照水": ("反派", [3]),
        "卢三娘": ("功能角色", [5]),
        "卢掌柜": ("待确认的称呼", [4]),
        "船老大": ("待确认的称呼", [6]),
        "照水": ("待确认的称呼", [6]),
    }


def test_an_alias_that_is_not_in_the_book_is_refused():
    with pytest.raises(Faults, match="浪里蛟"):
        merged(story_of(["卞阿橹"]), ("卞阿橹", "主角", ("浪里蛟", "绰号", 1)))


STORY = story_of(*[["卞阿橹"] * 5] * 4)


def plot_with(*changes):
    job = plot_job(1, None, STORY)
    draft = json.loads(answer(job.packet))
    draft["units"] = [draft["units"][0] | change for change in changes]
    return assemble(STORY, [Window(STORY, job.accept(json.dumps(draft)))], [])


def test_code_computes_ranges_and_shares():
    phases = {"development": "1.4", "climax": "3.1", "ending": None}
    plot = plot_with({"points": ["3.2-4.2"], "doubtful": ["1.1", "4.4"]}, {"points": ["1.1-3.3"], **phases})
    assert [(unit.span, unit.chars, unit.confidence) for unit in plot.units] == [
        ("第1-3章", 2600, 1),
        ("第3-4章", 1200, 0.75),
    ]
    assert plot.units[0].phases == ["第1章", "第1-2章", "第3章", ""]
    assert (plot.coverage, plot.overlap, plot.strays) == (0.9, 0.15, [Address(4, 3), Address(4, 5)])
    assert [chapter.number for chapter in plot.longest_gap] == [2, 3, 4]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"summary": "有事[9.1]"}, r"没有地址 \[9.1\]"),
        ({"summary": "有事[1.6]"}, r"没有地址 \[1.6\]"),
        ({"summary": "有事[1.5-4]"}, "写反"),
        ({"summary": "有事"}, "缺少出处"),
        ({"points": ["4.5-1.1"]}, "写反"),
        ({"points": ["1.1-1.5"]}, "只有 5 个"),
        ({"climax": 3.1}, "加引号"),
        ({"type": "爽文"}, "只能是"),
    ],
)
def test_a_plot_that_does_not_fit_the_book_is_refused(change, fault):
    with pytest.raises(Faults, match=fault):
        plot_with({"points": ["1.1-4.5"]} | change)


def test_a_module_card_may_not_name_the_cast():
    job = emotion_job(None, plot_with({"points": ["1.1-4.5"]}))
    draft = json.loads(answer(job.packet))
    draft["cards"][0]["replaceable"] = "卞阿橹→任何船夫"
    with pytest.raises(Faults, match="卞阿橹"):
        job.accept(json.dumps(draft))


@pytest.mark.parametrize(("evidence", "units"), [("[1.5-4.1]", [1, 2, 3]), ("[2]", [2]), ("[1.1][4.1]", [1, 3])])
def test_a_module_belongs_to_every_unit_that_its_evidence_covers(evidence, units):
    plot = plot_with({"points": ["1.1-1.5"]}, {"points": ["2.1-3.5"]}, {"points": ["4.1-4.5"]})
    job = emotion_job(None, plot)
    draft = json.loads(answer(job.packet))
    draft["cards"][0]["evidence"] = f"见{evidence}"
    structure = Structure(None, plot, None, None, job.accept(json.dumps(draft)))
    assert [number for number, unit in enumerate(plot.units, 1) if structure.modules_in([unit])] == units


def test_style_figures_leave_out_notes_and_rejoin_divided_paragraphs():
    rows = [
        ("他说：“走吧！”", True, False),
        (f"{'水' * 19}，水。", True, True),
        ("求月票！", False, False),
        ("山" * 31, True, False),
    ]
    figures = measure([[Paragraph(number, *row) for number, row in enumerate(rows, 1)]])
    assert (figures.chars, figures.paragraph_length) == (61, 30.5)
    assert (figures.short, figures.medium, figures.long) == (1 / 3, 1 / 3, 1 / 3)
    assert figures.marks["感叹号"] == 1000 / 61
