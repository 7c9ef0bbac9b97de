"""A main model that does what the skill says, with the skill's own commands, and the agents and workers beside it."""

import re

from standin.answers import answer, job_id
from standin.server import ToolCall


def heard(call):
    """All that the model was told, in order. The client puts notices in turns of several kinds."""

    def texts(content):
        if isinstance(content, str):
            return [content]
        return [text for block in content for text in texts(block.get("text") or block.get("content", ""))]

    return "\n".join(text for m in call.messages if m["role"] != "assistant" for text in texts(m["content"]))


def unnumbered(read):
    """A file's text, from what the Read tool showed."""
    return "\n".join(re.findall(r"^ *\d+\t(.*)$", read, re.MULTILINE))


class Conversation:
    """`script(conversation)` is a generator: it yields the main model's replies, and is sent the calls that follow.

    `write(packet, call)` gives an agent's or a worker's answer.
    """

    def __init__(self, script, write=lambda packet, call: answer(packet)):
        self.write, self.main, self.agents, self.workers = write, [], [], []
        self._script, self.output = script(self), ""

    def __call__(self, call):
        if not call.tools:
            self.workers.append(call)
            return self.write(call.user, call)
        if "Bash" not in call.tools:
            self.agents.append(call)
            return self._agent(call)
        self.main.append(call)
        return next(self._script, self.output or "好的")

    def _agent(self, call):
        if receipt := re.search(r"回执：[^\n]*", heard(call)):
            return receipt[0]
        if "任务编号：" in call.user:
            return self.write(call.user, call)
        if call.results:
            return self.write(unnumbered(call.results[-1]), call)
        return ToolCall("Read", {"file_path": re.search(r"：(.*\.task\.md)", call.user)[1]})

    def use(self, tool, **given):
        yield ToolCall(tool, given)
        return self.main[-1].results[-1]

    def run(self, ending, target, drop=(), job="", **options):
        """Runs the skill's command that ends so."""
        command = re.search(rf'^python3 ".*" {ending}$', self.main[0].user, re.MULTILINE)[0]
        command = re.sub("原文路径|拆文库/书名", lambda _: str(target), command).replace("任务编号", job)
        for option in drop:
            command = command.replace(f" {option}", "")
        self.output = yield from self.use("Bash", command=command, timeout=7_200_000, **options)
        return self.output

    def await_command(self, ending, target):
        """Like `run`, for a command that the client may move to the background."""
        ended = heard(self.main[-1]).count("<task-notification>")
        if moved := re.search(r"written to: (.*?\.output)", (yield from self.run(ending, target))):
            while heard(self.main[-1]).count("<task-notification>") == ended:
                yield "还在后台拆解，拆完我会告诉你。"
            self.output = yield from self.use("Read", file_path=moved[1])

    def submit(self, root, job, text):
        yield from self.use("Write", file_path=str(root / ".chaiwen" / "jobs" / f"{job}.answer.txt"), content=text)
        yield from self.run("submit .*", root, job=job)

    def serially(self, root, drop=()):
        while packet := re.search("材料：(.*)", (yield from self.run("next .*", root, ("--agents", *drop)))):
            text = unnumbered((yield from self.use("Read", file_path=packet[1])))
            yield from self.submit(root, job_id(text), answer(text))

    def by_agents(self, root, drop=()):
        line = re.compile(r"^(\S+) \| (chaiwen:\S+) \| (\S+) \| (.*)", re.MULTILINE)
        while tasks := line.findall((yield from self.run("next .*", root, drop))):
            before = len(self._reports())
            yield [
                ToolCall("Agent", {"description": job, "subagent_type": agent, "model": model, "prompt": prompt})
                for job, agent, model, prompt in tasks
            ]
            while len(self._reports()) < before + len(tasks):
                yield "等待中"
            for job, report in self._reports()[before:]:
                if not report.startswith("回执"):
                    yield from self.submit(root, job, report)

    def _reports(self):
        return re.findall(r'<summary>Agent "(.*?)".*?<result>(.*?)</result>', heard(self.main[-1]), re.DOTALL)
