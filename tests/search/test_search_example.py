"""The twenty questions, on the example as a real model analysed it."""

from asking import missed

from making import EXAMPLE


def test_eighteen_of_twenty_questions_are_answered_in_the_top_five(chaiwen, tmp_path):
    status, output = chaiwen("analyze", EXAMPLE, "--out", "库", "--full", "--replay", EXAMPLE.with_name("answers"))
    assert status == 0, output
    assert len(misses := missed(tmp_path / "库")) <= 2, misses
