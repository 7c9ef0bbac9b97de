"""`_章节摘要汇总.md`: all summaries in one temporary file, for tools that read them at one go."""

import re
from pathlib import Path

from chaiwen.errors import ChaiwenError
from chaiwen.library.files import read_file, write_atomic
from chaiwen.stages.summary.checks import POINT_LINE
from chaiwen.stages.summary.document import summary_files

MERGED = "_章节摘要汇总.md"
MOST_CHAPTERS = 500
MOST_CHARS = 800_000
"""Beyond this it fits no model's context, which is the file's only use."""
_SYNOPSIS_LINE = re.compile(r"^\*\*概要\*\*", re.MULTILINE)


def merge_summaries(root: Path) -> int:
    """Returns how many summaries were merged. If it raises, no merged file is left."""
    target = root / MERGED
    target.unlink(missing_ok=True)
    files = summary_files(root / "章节")
    if not files:
        raise ChaiwenError(f"「{root}」里还没有章节摘要，没有可合并的内容。")
    if len(files) > MOST_CHAPTERS:
        raise ChaiwenError(f"摘要超过 {MOST_CHAPTERS} 章，不生成汇总文件。请直接读 章节/ 下的单章摘要。")
    texts = {path.name: read_file(path) for path in files}
    if sum(map(len, texts.values())) > MOST_CHARS:
        raise ChaiwenError(f"摘要合计超过 {MOST_CHARS} 字，不生成汇总文件。请直接读 章节/ 下的单章摘要。")
    write_atomic(target, "".join(f"{text}\n" for text in texts.values()))
    written = target.read_text("utf-8")
    points = sum(len(POINT_LINE.findall(text)) for text in texts.values())
    odd = [name for name, text in texts.items() if len(_SYNOPSIS_LINE.findall(text)) != 1]
    if odd or len(POINT_LINE.findall(written)) != points or len(_SYNOPSIS_LINE.findall(written)) != len(files):
        target.unlink()
        cause = f"{'、'.join(odd[:5])} 里的 **概要** 不是恰好一行" if odd else "写入后的行数和各章对不上"
        raise ChaiwenError(f"汇总文件没有通过无损检查，已删除：{cause}。单章摘要不受影响。")
    return len(files)
