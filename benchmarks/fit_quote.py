"""Measures again the table that the quote and the budget rest on. Run it when prompts, jobs or recordings change.

python benchmarks/fit_quote.py
"""

import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from sized import PARAGRAPHS, Sized, write_long_book

from chaiwen.engine.quote import SIZES, extent
from making import analyse, shelve

BOOKS = [(3, 20), (12, 45), (30, 250), *((chapters, PARAGRAPHS) for chapters in (60, 250, 1_500))]
"""Chapters, and paragraphs in each. The benchmark's own book is not among them."""


def main() -> None:
    sized, extents = Sized(), defaultdict(dict)
    tokens, answers = defaultdict(lambda: defaultdict(lambda: [0, 0, 0, 0])), defaultdict(lambda: {0: 0})
    for shape in BOOKS:
        prompts, lengths = set(), defaultdict(list)

        def count(request, shape=shape, prompts=prompts, lengths=lengths):
            text, row = sized(request.packet), tokens[f"{request.stage} {request.model}"][shape]
            row[0] += len(request.packet)
            row[1 if (request.model, request.prompt) in prompts else 2] += len(request.prompt)
            row[3] += len(text)
            for model, usage in sized.checks(request.kind, len(text)).items():
                checking = tokens[f"{request.stage} {model}"][shape]
                checking[0] += usage.read
                checking[1] += usage.cache_read
                checking[3] += usage.written
            prompts.add((request.model, request.prompt))
            lengths[request.kind].append((len(request.packet), len(text)))
            return text

        with tempfile.TemporaryDirectory() as folder:
            book = shelve(write_long_book(Path(folder), *shape))
            runner, tally = analyse(book, count)
        assert not tally.failures and all(request.attempt == 1 for request in runner.requests), tally.failures
        extents[shape] = {stage: extent(book, stage) for stage in tally.finished}
        for kind, pairs in lengths.items():
            packet, written = (round(mean(column)) for column in zip(*pairs, strict=True))
            answers[kind][packet] = written
    stages = {name: {extents[shape][name.split()[0]]: rows[shape] for shape in BOOKS} for name, rows in tokens.items()}
    curves = {
        "stages": {name: [[x, *row] for x, row in sorted(rows.items())] for name, rows in sorted(stages.items())},
        "answers": {kind: sorted(rows.items()) for kind, rows in sorted(answers.items())},
    }
    SIZES.write_bytes(json.dumps(curves).replace("]], ", "]],\n ").replace("}, ", "},\n").encode() + b"\n")


if __name__ == "__main__":
    main()
