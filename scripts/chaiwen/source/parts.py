"""Join the files of a folder or an EPUB into one text in which each file's heading is marked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from chaiwen.source.candidates import candidates_in
from chaiwen.source.heading import Clarity, Heading, Rank
from chaiwen.source.text import BLANKS, squeeze

_TOP = 200
"""Characters from the start of a file within which its own heading is looked for."""


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    names: tuple[str, ...] = ()
    """What the file's name or the book's contents list calls it and the divisions inside it."""
    volume: bool = False


def joined(parts: Sequence[Part]) -> str:
    openings = [None if part.volume else _opening(part.text) for part in parts]
    marks = Counter(heading.mark for heading in openings if heading and heading.mark.startswith("#"))
    mark = marks.most_common(1)[0][0] if marks else "##"
    texts = (_headed(part, opening, mark) for part, opening in zip(parts, openings, strict=True))
    return "\n".join(text.rstrip("\n") + "\n" for text in texts if text.strip(BLANKS))


def _opening(text: str) -> Heading | None:
    """The heading that a file begins with, after its volume's if it has both."""
    top = text[: 2 * _TOP]
    found = [
        heading
        for heading in candidates_in(top)
        if heading.start < _TOP
        and heading.clarity >= Clarity.FAIR
        and "。" not in top[: heading.start]
        and (heading.mark or heading.rank != Rank.BARE or (heading.title and not top[: heading.start].strip(BLANKS)))
    ]
    return min(found, key=lambda heading: (heading.role == "volume", heading.rank > Rank.SECTION), default=None)


def _headed(part: Part, opening: Heading | None, mark: str) -> str:
    text = part.text
    names = {squeeze(name) for name in part.names if name.strip()}
    lines = text.split("\n")
    if opening and len(names) <= 1:
        plain = not opening.mark and opening.role != "volume"
        return f"{text[: opening.start]}{mark} {text[opening.start :].lstrip(BLANKS)}" if plain else text
    if named := [index for index, line in enumerate(lines) if len(line) < _TOP and squeeze(line) in names]:
        for index in named:
            lines[index] = f"{mark} {lines[index].strip(BLANKS)}"
        return "\n".join(lines)
    if opening or not names or _has_chapters(text):
        return text
    name = " ".join(part.names[0].split())
    first, _, rest = text.lstrip(BLANKS).partition("\n")
    return f"{mark} {name}\n{rest if squeeze(name).endswith(squeeze(first)) else text}"


def _has_chapters(text: str) -> bool:
    return sum(heading.rank == Rank.CHAPTER and heading.clarity == Clarity.CLEAR for heading in candidates_in(text)) > 1
