"""`scan`: everything that needs no model."""

from dataclasses import asdict
from pathlib import Path

import click

from chaiwen.cli.common import book_arguments, chapters_option, echo_json, echo_lines, json_option, read_source, shelved
from chaiwen.cli.messages import about_book, basis, outcome, price, unpriced

_ROWS_AT_EACH_END = 5
_SAMPLED_CHAPTERS = 40


@click.command()
@book_arguments
@chapters_option
@json_option
def scan(
    path: Path, out: Path | None, encoding: str | None, pattern: str | None, chapters: str | None, as_json: bool
) -> None:
    """备份原文，切分章节，估算费用。不调用模型。"""
    from chaiwen.engine.client import client_path
    from chaiwen.engine.quote import quote
    from chaiwen.engine.settings_file import read_settings
    from chaiwen.engine.status import write_progress
    from chaiwen.engine.tally import Tally
    from chaiwen.library.files import writing
    from chaiwen.source.paragraphs import paragraphs_of
    from chaiwen.stages.packets import spread
    from chaiwen.stages.style_figures import measure

    source, root = read_source(path, out, encoding, pattern)
    settings = read_settings(root)
    so_far: list[str] = []
    with writing(root):
        book = shelved(source, root, chapters)
        if (root / "章节").exists():
            from chaiwen.engine.work import refresh_progress

            so_far = ["以前拆过这本书：", *outcome(book, refresh_progress(book))]
        else:  # Nothing is analysed yet, so there is no need to walk the graph.
            write_progress(book, Tally())
    sample = (source.text[span.body : span.end] for span in spread(book.spans, _SAMPLED_CHAPTERS))
    cost, figures = quote(book, settings), measure(map(paragraphs_of, sample))
    if as_json:
        rows = [asdict(chapter) for chapter in book.chapters]
        facts = {"title": book.title, "dir": str(root), "chapters": rows, "warnings": book.warnings}
        echo_json(facts | {"statistics": asdict(figures), "quote": asdict(cost)})
        return
    lines = [f"  第{chapter.number}章 {chapter.title}（{chapter.chars} 字）" for chapter in book.chapters]
    if len(lines) > 3 * _ROWS_AT_EACH_END:
        lines[_ROWS_AT_EACH_END:-_ROWS_AT_EACH_END] = ["  ……"]
    click.echo("\n".join([*about_book(book), *lines]))
    lengths = f"平均每句 {figures.sentence_length:.0f} 字，每段 {figures.paragraph_length:.0f} 字"
    click.echo(f"{lengths}，对话占 {figures.speech:.0%}。")
    click.echo(f"{basis(settings)}，粗估：只拆黄金三章{price(cost.preview)}；完整拆解{price(cost.full)}。")
    echo_lines(unpriced(cost.unpriced_models))
    if not client_path():
        click.echo("注意：没有找到 Claude Code，后台进程用不了。在对话里逐项去做会比上面的估计更慢、更贵。")
    echo_lines(so_far)
