"""What the commands tell the author about a book and its progress."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chaiwen.engine.quote import Estimate
    from chaiwen.engine.status import Status
    from chaiwen.library.book import Book

_MOST_FAILURES = 8
_STATES = {
    "pending": "尚未拆完",
    "paused_after_stage1": "黄金三章已拆完",
    "completed": "全部完成",
    "completed_with_errors": "已结束，但有几项没做成",
}


def about_book(book: "Book") -> Iterator[str]:
    chars = sum(chapter.chars for chapter in book.chapters)
    yield f"《{book.title}》：{len(book.chapters)} 章，{chars / 10_000:.1f} 万字。拆文库：{book.root}"
    yield from (f"注意：{warning}" for warning in book.warnings)


def price(estimate: "Estimate") -> str:
    time = f"{estimate.minutes} 分钟" if estimate.minutes < 90 else f"{estimate.minutes / 60:.1f} 小时"
    return f"约 {time}、{estimate.usd:.2f} 美元"


def outcome(book: "Book", status: "Status") -> Iterator[str]:
    from chaiwen.engine.quote import quote
    from chaiwen.library.shelf import Shelf

    summaries = next(stage for stage in status.stages if stage.id == "2")
    yield f"{_STATES[status.state]}（{status.state}）。章节摘要 {summaries.done}/{summaries.total}。"
    yield from (f"没做成：{failure.label}：{failure.reason}" for failure in status.failures[:_MOST_FAILURES])
    if status.failures:
        yield f"共 {len(status.failures)} 项没做成，详见 {book.root / '_progress.md'}。再运行一次 analyze 会重试它们。"
    yield from (
        f"原文件不是程序写的或被改过，没有覆盖；新的结果在 {name}" for name in Shelf(book.root).newer_renderings()
    )
    if status.state == "paused_after_stage1":
        if (preview := book.root / "快速预览.md").exists():
            yield f"先看：{preview}"
        yield f"要拆完全书，给 analyze 或 next 加上 --full（用后台进程{price(quote(book).full)}）。"
    elif status.state == "pending":
        yield f"下一步：{status.next_step}。analyze 或 next 都会从这里接着做，加上 --full 则做到最后。"
    elif (report := book.root / "拆文报告.md").exists():
        yield f"先看：{report}"
