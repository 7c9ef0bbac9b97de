"""`next` and `submit`, for whoever answers jobs one at a time."""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from chaiwen.cli.common import PATH, echo_json, full_option, json_option, library_argument, stages_of, style_option
from chaiwen.cli.ending import wrap_up
from chaiwen.cli.messages import outcome
from chaiwen.errors import ChaiwenError, InputError

_BATCH = 8


@click.command("next")
@library_argument
@full_option
@style_option
@click.option("--agents", is_flag=True, help="把任务交给 Claude Code 的子代理，而不是自己回答。")
@click.option("--count", type=click.IntRange(1), help=f"最多领几项互不依赖的任务。默认 1，交给子代理时 {_BATCH}。")
@click.option("--retry", is_flag=True, help="把已跳过的任务重新排上。")
@json_option
def next_jobs(root: Path, full: bool, style: bool, agents: bool, count: int | None, retry: bool, as_json: bool) -> None:
    """领取下一项任务，由自己或子代理来回答。"""
    from chaiwen.engine.batch.journal import refuse_to_buy_twice
    from chaiwen.engine.desk import Orders
    from chaiwen.engine.prices import MODEL_IDS
    from chaiwen.engine.serial import hand_out, jobs_folder
    from chaiwen.engine.settings_file import read_settings
    from chaiwen.engine.status import status_of
    from chaiwen.engine.subagents import RECEIPT, assign
    from chaiwen.engine.work import work
    from chaiwen.library.book import open_book
    from chaiwen.library.files import writing

    stages = stages_of(full, style)
    book, settings = open_book(root), read_settings(root)
    with writing(root):
        refuse_to_buy_twice(root)
        tally = work(book, Orders(stages=stages, retry_skipped=retry))
        ready = sorted((w for w in tally.waiting if w[0].stage in stages), key=lambda w: stages.index(w[0].stage))
        batch = []
        for job, request in ready[: count or (min(_BATCH, settings.most_jobs) if agents else 1)]:
            model = settings.model(job.stage, request.model)  # A subagent takes only Claude Code's short names.
            batch.append((job, replace(request, model=model) if model in MODEL_IDS or not agents else request))
        handed = [(job, request, hand_out(root, request)) for job, request in batch]
        tasks = {job.id: assign(root, job, request) for job, request in batch if agents}
    status = status_of(book, tally)
    notes = [] if handed else wrap_up(tally, full)
    if as_json:
        jobs = [
            {"id": job.id, "label": job.label, "agent": job.agent, "model": request.model, "attempt": request.attempt}
            | {name: str(path) for name, path in asdict(files).items()}
            | ({"ticket": tasks[job.id].ticket} if agents else {})
            for job, request, files in handed
        ]
        echo_json({"state": status.state, "jobs": jobs, "notes": notes, "failures": list(map(asdict, status.failures))})
    elif not handed:
        click.echo("\n".join(["没有待答的任务了。", *outcome(book, status, stages), *notes]))
    elif agents:
        click.echo("每行派一个子代理（任务 | subagent_type | model | prompt）：")
        for job, request in batch:
            click.echo(f"{job.id} | chaiwen:{job.agent} | {request.model} | {tasks[job.id].ticket}")
        click.echo(f"交回的若不是「{RECEIPT}」而是回答本身，把它原样写入 {jobs_folder(root) / '任务.answer.txt'}，")
        click.echo(f"并运行 submit '{root}' 任务。全部结束后再运行 next。")
    else:
        for job, _, files in handed:
            click.echo(f"任务 {job.id}（{job.label}）\n要求：{files.prompt}\n材料：{files.packet}")
            click.echo(f"把回答写入：{files.answer}\n然后运行：submit '{root}' {job.id}")
    if not handed and status.failures:
        raise SystemExit(1)


@click.command()
@library_argument
@click.argument("job_id", metavar="JOB")
@click.argument("file", metavar="[FILE]", type=PATH, required=False)
def submit(root: Path, job_id: str, file: Path | None) -> None:
    """交回一项任务的回答。FILE 默认是 next 指定的文件，- 表示标准输入。"""
    from chaiwen.engine.serial import answer_path, hand_in
    from chaiwen.engine.subagents import close
    from chaiwen.library.book import open_book
    from chaiwen.library.files import writing
    from chaiwen.source.decoding import decode

    book, path = open_book(root), file or answer_path(root, job_id)
    if path != Path("-") and not path.is_file():
        raise InputError(f"找不到回答文件「{path}」。请确认任务编号和 next 给的一样，并把回答写进去。")
    data = sys.stdin.buffer.read() if path == Path("-") else path.read_bytes()
    text = decode(data, path.name)
    with writing(root):
        last = hand_in(book, job_id, text).latest.get(job_id)
        close(root, job_id)
    if last is None:
        raise InputError(f"现在没有等待回答的任务「{job_id}」：它没领过、已经答过，或材料变了。请运行 next 重新领取。")
    if file is None:
        path.unlink()
    if last.faults:
        raise ChaiwenError(
            "\n".join(["回答没有通过检查：", *(f"- {fault}" for fault in last.faults), "请运行 next 继续。"])
        )
    click.echo(f"已收下 {job_id}。请运行 next 继续。")
