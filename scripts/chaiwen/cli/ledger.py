"""The commands that concern the ledger as a whole."""

from pathlib import Path

import click

from chaiwen.cli.envelope import CHAPTER, first_option, in_project, last_option
from chaiwen.ledger import commits, home, outline, revisions, survey
from chaiwen.ledger.home import Refusal
from chaiwen.ledger.index import reading, updating
from chaiwen.ledger.projecting import project
from chaiwen.ledger.prose import FOLDER, chapter_files

_OF_A_BOOK = (FOLDER, outline.FOLDER, ".story-system", ".webnovel")


def _require_book(root: Path) -> None:
    """A book has prose, an outline or another tool's records. An empty folder is a book about to begin."""
    home.require_folder(root)
    if FOLDER in (folder.name for folder in (root.resolve(), root.resolve().parent)) and not (root / FOLDER).is_dir():
        raise Refusal("NOT_FOUND", f"「{root}」是放正文的文件夹。请把 --project-root 指向 {FOLDER}/ 的上一层。")
    names = {path.name for path in root.iterdir()}
    if names.isdisjoint(_OF_A_BOOK) and any(not name.startswith(".") for name in names):
        advice = f"请检查 --project-root；如果就是这里，请先建一个 {FOLDER} 文件夹，把各章放进去。"
        raise Refusal("NOT_FOUND", f"「{root.resolve()}」里没有 {FOLDER}/，不像是一本书的目录，没有建账本。{advice}")


@click.command()
@in_project
def init(root: Path) -> object:
    """给自己的书建一个账本。原有的 webnovel-writer 提交会导入，它的文件不动。"""
    from chaiwen.ledger.importing import import_commits

    _require_book(root)
    home.create(root)
    (root / FOLDER).mkdir(exist_ok=True)
    with updating(root) as db:
        imported = import_commits(root, db)
    if unreadable := imported["unreadable"]:
        message = f"账本已建好，但有 {len(unreadable)} 个旧提交读不了。修好后再运行 init，或者重新提交这些章。"
        raise Refusal("IMPORT_INCOMPLETE", message, imported=imported)
    return {"project_root": str(root.resolve()), "chapters": survey.ranges(chapter_files(root)), "imported": imported}


@click.command()
@in_project
def preflight(root: Path) -> object:
    """看哪些章入了账、哪些还没有、哪些后来改过。"""
    with reading(root) as db:
        return survey.preflight(root, db)


@click.command()
@first_option
@last_option
@in_project
def continuity(root: Path, first: int, last: int) -> object:
    """列出前后对不上的地方。"""
    with reading(root) as db:
        return survey.all_findings(root, db, first, last)


@click.command()
@click.option("--chapter", type=CHAPTER, metavar="N", help="要写的那一章；默认是最新一章的下一章。")
@in_project
def brief(root: Path, chapter: int | None) -> str:
    """动笔前的一页提要：谁在哪里、是什么状态、还欠读者什么。"""
    from chaiwen.ledger.brief import brief

    with reading(root) as db:
        return brief(root, db, chapter)


@click.command()
@click.option("--entity", metavar="A", required=True, help="要并走的实体，写 id 或名字。")
@click.option("--into", metavar="B", help="留下的实体；A 的名字成为它的别名。")
@click.option("--undo", is_flag=True, help="撤销 A 的合并。")
@in_project
def merge_entity(root: Path, entity: str, into: str | None, undo: bool) -> object:
    """记下两个实体其实是同一个。不调用模型，可以撤销。"""
    from chaiwen.ledger.identity import merge, unmerge

    if bool(into) == undo:
        raise click.UsageError("请给出 --into 和 --undo 中的一个。")
    with updating(root) as db:
        return merge(root, db, entity, into) if into else unmerge(root, db, entity)


@click.group()
def projections() -> None:
    """由提交算出来的索引、状态和摘要。"""


@projections.command()
@click.option("--chapter", type=CHAPTER, metavar="N", help="只重算这一章。")
@in_project
def retry(root: Path, chapter: int | None) -> object:
    """照提交重算。不调用模型。"""
    with updating(root, afresh=chapter is None) as db:
        if chapter is not None:
            if not commits.revisions(commits.listing(root), chapter):
                raise Refusal("NOT_FOUND", f"第{chapter}章还没有提交过。")
            project(root, db, again=[chapter])
        return {"committed": survey.ranges(revisions.committed(db))}
