"""A valid answer to any job, made from its packet alone. The answers mean nothing."""

import json
import re

from standin import fact_answers, plot_answers, world_answers
from standin.reading import FILLER, job_id

_AREAS = plot_answers, world_answers, fact_answers
FORMS = {kind: form for area in _AREAS for kind, form in area.FORMS.items()}
_PARTICULARS = {kind: function for area in _AREAS for kind, function in area.PARTICULARS.items()}
"""They put right what the schema alone cannot."""
_WHOLE = {kind: function for area in _AREAS for kind, function in area.WHOLE.items()}
"""They write the whole answer."""


def fill(schema, definitions, address):
    """The simplest value that fits a schema, with one item in each list and nothing left null."""
    if "$ref" in schema:
        return fill(definitions[schema["$ref"].rpartition("/")[2]], definitions, address)
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], definitions, address)
    if "enum" in schema:
        return schema["enum"][0]
    match schema["type"], schema.get("format"):
        case "object", _:
            return {name: fill(field, definitions, address) for name, field in schema["properties"].items()}
        case "array", _:
            return [fill(schema["items"], definitions, address)]
        case "string", "cited":
            return f"{FILLER * 4}[{address}]"
        case "string", "point":
            return address
        case "string", _:
            return FILLER * 2 if schema.get("maxLength", 0) > 100 else "占位"
    return {"integer": 1, "number": 0.9, "boolean": False}[schema["type"]]


def answer(packet):
    kind = job_id(packet).partition("-")[0]
    if kind in _WHOLE:
        return _WHOLE[kind](packet)
    points = list(dict.fromkeys(re.findall(r"\[(\d+\.\d+)\]", packet)))
    address = (points or re.findall(r"\[(\d+¶\d+)\]", packet) or re.findall(r"\[(\d+)\]", packet))[0]
    schema = FORMS[kind].model_json_schema()
    filled = fill(schema, schema.get("$defs", {}), address)
    if kind in _PARTICULARS:
        _PARTICULARS[kind](filled, packet, points)
    return json.dumps(filled, ensure_ascii=False)
