"""Joining the summaries of an oversized chapter's parts into one."""

from collections.abc import Sequence
from dataclasses import replace

from chaiwen.stages.packets import spread
from chaiwen.stages.summary.fields import rhythm, rhythm_shares
from chaiwen.stages.summary.model import IMPORTANCE, MOST_QUOTES, Formula, Mention, Summary


def _one_person(mentions: Sequence[Mention]) -> Mention:
    return Mention(
        name=mentions[0].name,
        importance=min((mention.importance for mention in mentions), key=IMPORTANCE.index),
        aliases=tuple(dict.fromkeys(alias for mention in mentions for alias in mention.aliases)),
        performance="；".join(mention.performance.rstrip("。") for mention in mentions),
    )


def join_parts(parts: Sequence[Summary]) -> Summary:
    if len(parts) == 1:
        return parts[0]
    points = [replace(p, number=n) for n, p in enumerate((p for part in parts for p in part.points), 1)]
    quoted = spread([point for point in points if point.quote or point.locator], MOST_QUOTES)
    people: dict[str, list[Mention]] = {}
    for mention in (mention for part in parts for mention in part.cast):
        people.setdefault(mention.name, []).append(mention)
    formulas = [part.formula for part in parts]
    opening, ending = formulas[0].emotion.split(" → ")[:2], formulas[-1].emotion.split(" → ")[2:]
    return Summary(
        synopsis="".join(part.synopsis for part in parts),
        events=tuple(event for part in parts for event in part.events),
        expansions=tuple(row for part in parts for row in part.expansions),
        formula=Formula(
            emotion=" → ".join(opening + ending),
            rhythm=rhythm([sum(shares) for shares in zip(*(rhythm_shares(f.rhythm) for f in formulas), strict=True)]),
            structure=" + ".join(formula.structure for formula in formulas),
            technique="；".join(formula.technique.rstrip("。") for formula in formulas),
            hook=formulas[-1].hook,
        ),
        cast=tuple(map(_one_person, people.values())),
        points=tuple(point if point in quoted else replace(point, quote="", locator="") for point in points),
        skipped=sum(part.skipped for part in parts),
    )
