"""Every check, in the order in which the author should read them."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile

from chaiwen.errors import ChaiwenError
from chaiwen.project import agents, environment, rule
from chaiwen.project.finding import Finding, fault, fine, note


def examine(folder: Path) -> list[Finding]:
    """A check that cannot finish is a fault, and does not stop the others."""
    findings: list[Finding] = []
    for check in (
        environment.check_python(),
        environment.check_dependencies(),
        environment.check_client(),
        _check_folder(folder),
        agents.check(folder),
        rule.check(folder),
    ):
        try:
            findings.extend(check)
        except ChaiwenError as error:
            findings.append(fault(str(error)))
        except OSError as error:
            findings.append(fault(f"读不了「{error.filename}」。请检查它的权限，以及是否被别的程序占用。"))
    return list(dict.fromkeys(findings))


def _check_folder(folder: Path) -> Iterator[Finding]:
    for place in filter(Path.exists, (folder, folder / ".claude", folder / "拆文库")):
        try:
            TemporaryFile(dir=place).close()
        except OSError:
            yield fault(f"无法在「{place}」里写文件。请确认它是文件夹、有写入权限、磁盘没满，或换一个文件夹。")
            return
    if folder == Path.home().resolve():
        yield note("当前是用户主目录，部署在这里的子代理对所有项目生效。建议为写作单独建一个文件夹。")
    else:
        yield fine(f"文件夹「{folder}」可以写入。")
