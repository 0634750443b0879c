"""A skill with runs in transcripts, and a reader's answers, for tests of the audit."""

import json
import re
from datetime import timedelta

from abstract import clock
from support.ranked import skill
from support.repos import write
from support.sessions import Session

BODY = "# Ship\n\n1. Build it with `make build`.\n2. Tell the user the version.\n"
ABOUT = "Builds it, and tells the user the version. Use when asked to ship."
LINE = 8  # of the second step


class Desk:
    """Each run is in a session of its own, an hour after the one before."""

    def __init__(self, project, config, job):
        self.project, self.config, self.job = project, config, job
        self.file, self.time = skill(project, body=BODY, description=ABOUT), clock.now() - timedelta(days=9)

    def begin(self, arguments="", text=BODY, name="ship"):
        self.time += timedelta(hours=1)
        session = Session(self.config, self.project, start=self.time)
        return session.typed(name, text, arguments, str(self.file.parents[1] / name))

    def ran(self, then="", name="ship", text=BODY):
        session = self.begin(name=name, text=text).bash("make build", "built").say("Version 2 is out.")
        return (session.user(then).say("Sure.") if then else session).traces()[0].id

    def packet(self, *flags):
        (packet,) = self.job("audit", "--skill", "ship", "--json", *flags).json["packets"]
        return packet

    def record(self, runs, *lessons, flags=(), **more):
        answer = {"skill": "ship", "runs": runs, "lessons": lessons, **more}
        return self.job("audit", "--record", write(self.project.parent / "answer.json", json.dumps(answer)), *flags)

    def ranking(self, *flags):
        return self.job("improve_skills", "--json", *flags).json

    def waiting(self):
        return [each for each in self.ranking()["deferred"] if each["type"] != "review_warning"]

    def propose(self, *items, name="ship"):
        """Each item is an evidence id, the present text and the new. Returns the job's result."""
        plan = next(each["plan"] for each in self.ranking()["opportunities"] if each["skill"] == name)
        fields = ("Hypothesis", "Kind of change", "Expected impact", "Examples tried")
        text = f"# Skill Improvement Plan: {name}\n" + "".join(f"- **{field}**: x\n" for field in fields)
        text += "\n## High Priority Improvements\n"
        for number, (evidence, current, suggested) in enumerate(items, 1):
            text += f"\n### {number}. Edit {number}\n**File**: SKILL.md\n**Evidence**: {evidence}\n"
            text += f"\n**Current**:\n```\n{current}\n```\n\n**Suggested**:\n```\n{suggested}\n```\n"
        return self.job("propose", plan, write(self.project.parent / "edits.md", text))


def lesson(quotes, says="The person wants the changelog linked.", line=LINE, **more):
    return {"lesson": says, "line": line, "citations": [{"run": r, "quote": q} for r, q in quotes.items()], **more}


def choice(result):
    assert result.code == 0, result.err
    return re.search(r"Choice: (.*)", result.out)[1]
