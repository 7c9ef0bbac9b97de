"""Checking what the extractor answered when someone gave it a chapter directly, so that we lack the text."""

from chaiwen.stages.job import Faults
from chaiwen.stages.markdown import unfenced
from chaiwen.stages.summary.checks import POINT_LINE, grep_faults, summary_faults
from chaiwen.stages.summary.document import read_document
from chaiwen.stages.summary.json_form import is_json, read_json


def answer_faults(answer: str) -> list[str]:
    """An answer that is no summary, such as a question or a stated error, has none."""
    answer = unfenced(answer)
    if POINT_LINE.search(answer):
        return list(dict.fromkeys([*summary_faults(read_document(answer), None), *grep_faults(answer)]))
    try:
        return list(summary_faults(read_json(answer), None)) if is_json(answer) else []
    except Faults as error:
        return list(error.faults)
