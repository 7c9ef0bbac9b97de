"""What the commands tell the author about a book and its progress."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from chaiwen.library.scope import WHOLE
from chaiwen.stages.job import STYLE_STAGES

if TYPE_CHECKING:
    from chaiwen.engine.quote import Estimate
    from chaiwen.engine.settings import Settings
    from chaiwen.engine.status import Status
    from chaiwen.engine.usage import Bill
    from chaiwen.library.book import Book

NO_SUMMARIES = "缺少可用的章节摘要，后面的分析做不了。请先看上面没做成的原因，再重新运行。"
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
    if book.scope != WHOLE:
        from chaiwen.stages.story import readable

        numbers = [chapter.number for chapter in readable(book)]
        yield f"只拆第{min(numbers)}-{max(numbers)}章。要拆全书，给 analyze 或 scan 加上 --chapters 全部。"
    yield from (f"注意：{warning}" for warning in book.warnings)


def price(estimate: "Estimate") -> str:
    time = f"{estimate.minutes} 分钟" if estimate.minutes < 90 else f"{estimate.minutes / 60:.1f} 小时"
    return f"约 {time}、{estimate.usd:.2f} 美元"


def basis(settings: "Settings") -> str:
    return f"按设置文件「{settings.path}」" if settings.path else "按 API 标价"


def unpriced(models: Sequence[str]) -> Iterator[str]:
    if models:
        yield f"注意：不知道 {'、'.join(models)} 的价格，暂按 Claude 的标价折算。可以在 chaiwen.yaml 的 prices 里写上。"


def use(bill: "Bill") -> Iterator[str]:
    from chaiwen.engine.settings import PAID_STAGES

    if bill.stages:
        yield f"累计用量约合 {bill.usd:.2f} 美元（含失败和重做的调用，不含对话本身和子代理）："
    for stage, row in bill.stages.items():
        tokens = f"{row.calls} 次，读入 {row.read:,}（缓存 {row.cache_read:,}）、写出 {row.written:,} token，"
        yield f"  {PAID_STAGES.get(stage, '旧版本的记录')}：{tokens if row.calls else ''}{row.usd:.3f} 美元"
    if bill.unreported_calls:
        estimate = f"估计约 {bill.unreported_usd:.2f} 美元"
        yield f"另有 {bill.unreported_calls} 次调用还在进行或中途断开，没有回报用量，{estimate}。"
    yield from unpriced(bill.unpriced_models)


def outcome(book: "Book", status: "Status", stages: Sequence[str] = ()) -> Iterator[str]:
    from chaiwen.engine.quote import quote
    from chaiwen.engine.settings_file import read_settings
    from chaiwen.library.shelf import Shelf

    summaries = next(stage for stage in status.stages if stage.id == "2")
    yield f"{_STATES[status.state]}（{status.state}）。章节摘要 {summaries.done}/{summaries.total}。"
    yield from (f"没做成：{failure.label}：{failure.reason}" for failure in status.failures[:_MOST_FAILURES])
    if status.failures:
        by_hand = any(failure.kind == "文件问题" for failure in status.failures)
        advice = "请先照上面说的改好文件，再运行一次。" if by_hand else "再运行一次 analyze 会重试它们。"
        yield f"共 {len(status.failures)} 项没做成，详见 {book.root / '_progress.md'}。{advice}"
    yield from (
        f"原文件不是程序写的或被改过，没有覆盖；新的结果在 {name}" for name in Shelf(book.root).newer_renderings()
    )
    if stages == STYLE_STAGES and (style := book.root / "文风.md").exists():
        yield f"文风分析在：{style}"
    elif status.state == "paused_after_stage1":
        if (preview := book.root / "快速预览.md").exists():
            yield f"先看：{preview}"
        whole = quote(book, read_settings(book.root)).full
        yield f"要拆完全书，给 analyze 或 next 加上 --full（用后台进程{price(whole)}）。"
    elif status.state == "pending":
        yield f"下一步：{status.next_step}。analyze 或 next 都会从这里接着做，加上 --full 则做到最后。"
    elif (report := book.root / "拆文报告.md").exists():
        yield f"先看：{report}"
