"""`index`: questions to the ledger."""

from pathlib import Path

import click

from chaiwen.cli.envelope import CHAPTER, in_project
from chaiwen.ledger import queries
from chaiwen.ledger.home import LAST_CHAPTER
from chaiwen.ledger.index import reading

_entity_option = click.option("--entity", metavar="ID", required=True, help="实体的 id。")
_at_option = click.option("--at", type=CHAPTER, metavar="N", default=LAST_CHAPTER, help="截至这一章；默认是最新。")
_limit_option = click.option(
    "--limit", type=click.IntRange(0, LAST_CHAPTER), metavar="N", default=20, show_default=True
)


@click.group()
def index() -> None:
    """查账本：实体、别名、状态、伏笔、设定和正文。"""


@index.command()
@click.option("--all", "everyone", is_flag=True, help="连次要的和装饰性的也列出。")
@in_project
def get_core_entities(root: Path, everyone: bool) -> object:
    """主角，以及核心的和重要的实体。"""
    with reading(root) as db:
        return queries.core_entities(db, everyone)


@index.command()
@_limit_option
@in_project
def recent_appearances(root: Path, limit: int) -> object:
    """最近出场的实体。"""
    with reading(root) as db:
        return queries.recent_appearances(db, limit)


@index.command()
@_entity_option
@in_project
def get_aliases(root: Path, entity: str) -> object:
    """一个实体的名字和别名。"""
    with reading(root) as db:
        entity = queries.known(db, entity)
        return {"entity": entity, "aliases": queries.aliases_of(db, entity)}


@index.command()
@click.option("--alias", metavar="S", required=True, help="名字或别名。")
@in_project
def get_by_alias(root: Path, alias: str) -> object:
    """叫这个名字的所有实体。"""
    with reading(root) as db:
        return queries.by_alias(db, alias)


@index.command()
@_entity_option
@_at_option
@in_project
def get_state(root: Path, entity: str, at: int) -> object:
    """一个实体的状态。"""
    with reading(root) as db:
        return queries.state_at(db, entity, at)


@index.command()
@in_project
def open_loops(root: Path) -> object:
    """还悬着的伏笔和承诺。"""
    with reading(root) as db:
        return queries.open_loops(db)


@index.command()
@_at_option
@in_project
def memory(root: Path, at: int) -> object:
    """长期有效的规则和人物关系。"""
    with reading(root) as db:
        return queries.memory(db, at)


@index.command()
@click.option("--query", metavar="WORDS", required=True, help="要找的词，几个词用空格隔开。")
@_limit_option
@in_project
def search(root: Path, query: str, limit: int) -> object:
    """在已入账的正文和摘要里找词，最近的章在前。"""
    if not query.split():
        raise click.BadParameter("不能为空。", param_hint="--query")
    with reading(root) as db:
        return queries.search(db, query.split()[:20], limit)
