"""One chapter's way into the ledger: `packet`, `artifacts`, `chapter-commit` and `resolve`."""

from pathlib import Path

import click

from chaiwen.cli.common import PATH
from chaiwen.cli.envelope import chapter_option, in_project
from chaiwen.ledger import artifacts
from chaiwen.ledger.committing import REVIEW, objections, prepare, store
from chaiwen.ledger.decoding import surely_decoded
from chaiwen.ledger.home import ARTIFACTS, Refusal
from chaiwen.ledger.index import reading, updating
from chaiwen.ledger.prose import find_prose
from chaiwen.ledger.schema import SCHEMAS
from chaiwen.ledger.signals import Run, recorded

_file_option = click.option("--chapter-file", type=PATH, metavar="F", help="正文文件；默认在 正文/ 里按章号找。")


def _located(root: Path, path: Path | None) -> Path | None:
    """A relative path starts at the project, or else at the current folder."""
    return path and (root / path if (root / path).exists() else path).absolute()


def _draft(root: Path, chapter: int) -> Path:
    return root.absolute() / ARTIFACTS / f"draft-{chapter}.txt"


@click.command()
@chapter_option
@_file_option
@in_project
def packet(root: Path, chapter: int, chapter_file: Path | None) -> str:
    """data-agent 的材料：与这一章有关的账目、大纲和带行号的正文。"""
    from chaiwen.ledger.packet import packet

    with reading(root) as db:
        material = packet(root, db, chapter, find_prose(root, chapter, _located(root, chapter_file)))
    return f"{material}\n\n## 底稿写到\n{_draft(root, chapter).as_posix()}"


@click.command("artifacts")
@chapter_option
@_file_option
@in_project
def write_artifacts(root: Path, chapter: int, chapter_file: Path | None) -> object:
    """把 data-agent 的底稿写成三份 artifact，并检查它们。"""
    from chaiwen.ledger.expanding import expand

    with updating(root) as db:
        prose, draft = find_prose(root, chapter, _located(root, chapter_file)), _draft(root, chapter)
        if not draft.is_file():
            raise Refusal("NOT_FOUND", f"找不到底稿「{draft}」。请先写好它。")
        for name in SCHEMAS:  # Those of an earlier draft must not be committed in place of this one's.
            artifacts.default_path(root, name).unlink(missing_ok=True)
        parts = expand(db, chapter, prose, surely_decoded(draft.read_bytes(), draft.name))
        commit = prepare(root, db, chapter, prose, parts)
        artifacts.write(root, parts)
        draft.unlink()
    return {"outputs": [f"{name}.json" for name in parts], "warnings": objections(commit) + commit["warnings"]}


@click.command()
@chapter_option
@_file_option
@click.option("--extraction-result", type=PATH, metavar="F", help="默认在 .webnovel/tmp/ 里，下面两个也是。")
@click.option("--fulfillment-result", type=PATH, metavar="F")
@click.option("--disambiguation-result", type=PATH, metavar="F")
@click.option("--review-result", type=PATH, metavar="F", help="审稿结果，含 blocking_count；可以不给。")
@click.option("--duration-ms", type=click.IntRange(0), metavar="MS", help="data-agent 的用时，记入运行信号。")
@click.option("--retries", type=click.IntRange(0), metavar="N", default=0, help="data-agent 重做的次数，记入运行信号。")
@in_project
def chapter_commit(
    root: Path, chapter: int, chapter_file: Path | None, duration_ms: int | None, retries: int, **files: Path | None
) -> object:
    """把一章的三份 artifact 记入账本，并报告前后对不上的地方。"""
    paths = {name: _located(root, files[name]) or artifacts.default_path(root, name) for name in SCHEMAS}
    paths |= {REVIEW: review} if (review := _located(root, files[REVIEW])) else {}
    run = Run(duration_ms, retries)
    with updating(root) as db, recorded(root, chapter, run):
        prose = find_prose(root, chapter, _located(root, chapter_file))
        run.commit = prepare(root, db, chapter, prose, {name: artifacts.load(path) for name, path in paths.items()})
        return store(root, db, run.commit) | {"run": run.signals()}


@click.command()
@chapter_option
@click.option(
    "--name", "names", nargs=2, multiple=True, metavar="叫法 答案", help="答案是实体的 id 或名字、new 或 skip。"
)
@click.option("--waive-outline", is_flag=True, help="大纲里漏写的情节点是有意不写的。")
@click.option("--close", "closed", multiple=True, metavar="伏笔", help="这一章已经了结的伏笔或承诺，写 id 或内容。")
@click.option("--undo", "undone", multiple=True, metavar="答复", help="撤销一条答复，写那个叫法、情节点或伏笔。")
@click.option("--drop", is_flag=True, help="这一章的正文已经删了，把它的账也去掉。")
@in_project
def resolve(
    root: Path,
    chapter: int,
    names: tuple[tuple[str, str], ...],
    waive_outline: bool,
    closed: tuple[str, ...],
    undone: tuple[str, ...],
    drop: bool,
) -> object:
    """答复一章里待定的叫法、漏写的情节点和漏记的回收，然后入账。不调用模型；改稿重记时答复仍然有效。"""
    from chaiwen.ledger import resolving

    if bool(names or waive_outline or closed or undone) == drop:
        raise click.UsageError("请给出 --name、--waive-outline、--close 或 --undo，或者只给 --drop。")
    with updating(root) as db:
        if drop:
            return resolving.drop(root, db, chapter)
        return store(root, db, resolving.resolved(root, db, chapter, dict(names), waive_outline, closed, undone))
