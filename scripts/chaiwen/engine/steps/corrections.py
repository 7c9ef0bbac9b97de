"""Where the author's corrections enter a walk. Stored answers are never edited, so deleting a line undoes it."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from chaiwen.engine.desk import Desk
from chaiwen.errors import InputError
from chaiwen.library.book import Chapter
from chaiwen.library.corrected import note_rewriting, uncorrected
from chaiwen.library.files import read_file, read_if_present, write_atomic
from chaiwen.stages.corrections.facts import Amender
from chaiwen.stages.corrections.reading import BLANK, CORRECTIONS, Corrections, read_corrections
from chaiwen.stages.forms import F
from chaiwen.stages.job import Failure, Faults
from chaiwen.stages.summary.document import read_document, summary_name, summary_page
from chaiwen.stages.summary.model import Summary


@dataclass(frozen=True)
class _Read:
    corrections: Corrections
    amender: Amender


_BY_WALK: WeakKeyDictionary[Desk, _Read] = WeakKeyDictionary()


def _read(desk: Desk) -> _Read:
    if desk not in _BY_WALK:
        path = desk.book.root / CORRECTIONS
        try:
            found = read_corrections(read_if_present(path))
        except Faults as error:
            raise InputError("\n".join([f"「{path}」里有几行要改一下，改好后重新运行：", *error.faults])) from None
        except InputError:
            raise InputError(f"读不懂「{path}」的文字编码。请用记事本打开它，另存为 UTF-8。") from None
        _BY_WALK[desk] = _Read(found, Amender(found.facts))
    return _BY_WALK[desk]


def corrections(desk: Desk) -> Corrections:
    return _read(desk).corrections


def offer_file(desk: Desk) -> None:
    """A blank file, which explains itself."""
    if desk.orders.writes and not (path := desk.book.root / CORRECTIONS).exists():
        write_atomic(path, BLANK)


def complain(desk: Desk, stage: str, reason: str) -> None:
    desk.tally.failures.append(Failure(stage, CORRECTIONS, "文件问题", f"{reason}。请改好或删掉这一行", "等待处理"))


def corrected(desk: Desk, answer: F | None) -> F | None:
    """An analyst's answer with the author's facts in it."""
    return answer and _read(desk).amender.form(answer)


def vouched(desk: Desk, sentence: str) -> bool:
    """Whether it has a wording of the author's, which no check may withdraw."""
    return any(line.names[1] in sentence for line in corrections(desk).facts)


def corrected_summary(desk: Desk, chapter: Chapter, summary: Summary) -> Summary:
    """A summary as read from its file, with the author's facts in it. The file follows, unless it is the author's."""
    name, group = summary_name(chapter.number), f"summary-{chapter.number}"
    original = uncorrected(desk.book.root, chapter.number, path := desk.book.root / name)
    plain = read_document(original) if original else summary
    amended = _read(desk).amender.summary(plain, chapter.number)
    if amended != summary and desk.orders.writes:
        now = read_file(path)
        text = (
            original if original and amended == plain else summary_page(chapter.number, chapter.title, amended).render()
        )
        note_rewriting(desk.book.root, chapter.number, original or now, now, text)
        desk.shelf.publish(group, {name: text}, chapter.digest)
    return amended


def report_unused(desk: Desk) -> None:
    """At the end of a finished walk: a fact that changed nothing was probably copied wrongly."""
    read = _read(desk)
    for line in read.corrections.facts:
        if line.number not in read.amender.used:
            complain(desk, "5", f"第 {line.number} 行：拆文里找不到「{line.names[0]}」这几个字")
