"""Cut a text at its headings."""

import re

from chaiwen.errors import InputError
from chaiwen.source.model import Outline, Section, Span
from chaiwen.source.text import fingerprint, squeeze
from chaiwen.source.wrapping import whole_paragraphs


def outline_of(text: str, pattern: str | None = None) -> Outline:
    found = list(
        re.finditer(pattern or r"(?m)^[ \u3000#]*第[\d零〇○一二两三四五六七八九十百千]+[章回](.{0,40})$", text)
    )
    if not found:
        raise InputError("没有找到章节标题。")
    back = text.find("End of the Project Gutenberg")
    ends = [match.start() for match in found[1:]] + [back if back > 0 else len(text)]
    sections = []
    for number, (match, end) in enumerate(zip(found, ends, strict=True), 1):
        body = text[match.end() : end]
        line = text.count("\n", 0, match.start()) + 1
        digest = fingerprint("\n".join(whole_paragraphs(body)))
        span = Span(match.start(), match.end(), end)
        sections.append(Section(number, "chapter", match[1].strip(), "", line, len(squeeze(body)), digest, span))
    return Outline(tuple(sections), (), ())
