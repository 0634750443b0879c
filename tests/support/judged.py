"""Small traces, written by hand, and what the judge makes of them."""

from abstract.hosts.claude import tools
from abstract.runs.judging.judge import judge
from abstract.runs.records import Run, Trace

BASE = "/home/dev/.claude/skills/demo"
CWD = "/home/dev/project"


def trace(text="Do the work.", *calls, **fields):
    plain = Trace("demo", "skill", "model", text, BASE, CWD, "", "", list(calls), [], "Done.", "finished")
    return plain._replace(**fields)


def fenced(command, language="bash"):
    """The command starts on line 4."""
    return f"# Demo\n\n```{language}\n{command}\n```\n"


def ok(command, output="", ms=0):
    return tools.call("Bash", {"command": command})._replace(status="ok", output=output, duration_ms=ms)


def failed(command, output, code=1):
    return tool("Bash", f"Exit code {code}\n{output}", command=command)


def tool(name, error="", status="", **arguments):
    return tools.call(name, arguments)._replace(status=status or ("error" if error else "ok"), output=error)


def against(one):
    return [mark for mark in judge(one).marks if mark.counts]


def run(one, run_id="r1"):
    outcome, marks, prescribed_ms = judge(one)
    plain = Run(run_id, one.skill, one.kind, one.route, "v1", "2030-01-02T03:04:05.000Z", 1, 1, 0, 1, outcome, marks)
    return plain._replace(prescribed_ms=prescribed_ms, base_dir=one.base_dir, prompt=one.prompt, project=CWD)
