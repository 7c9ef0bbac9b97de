"""What code does with the analyst's answers: addresses, packets, people, plot figures and style figures."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chaiwen.evidence.address import cited, spell_out
from chaiwen.evidence.names import is_generic
from chaiwen.library.book import Chapter, Paragraph
from chaiwen.stages.packets import size, within
from chaiwen.stages.story import Story
from chaiwen.stages.style_figures import measure
from chaiwen.stages.summary.model import Formula, Mention, Point, Summary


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


def test_a_shortened_line_keeps_a_citation():
    assert within(41, [f"{'甲' * 60}[3.5]乙[4.1]"]) == [f"{'甲' * 34}…[3.5]"]
    assert within(41, [f"[3.5]{'甲' * 60}[4.1]"]) == [f"[3.5]{'甲' * 34}…"]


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
