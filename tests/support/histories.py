"""A skill with a history of sessions, for tests of what recurs across runs."""

from support.repos import write
from support.sessions import Session

HEADER = "---\nname: ship\ndescription: Builds a release archive. Use when asked to ship a version.\n---\n"


class History:
    def __init__(self, config, project, body):
        self.config, self.project, self.body = config, project, body
        self.file = write(project / ".claude/skills/ship/SKILL.md", HEADER + body)
        self._last = None

    def session(self):
        """A new one, an hour after the last."""
        self._last = Session(self.config, self.project, start=self._last and self._last.time).wait(3600)
        return self._last

    def run(self, arguments="", session=None):
        text = self.body + (f"\n\nARGUMENTS: {arguments}" if arguments else "")
        return (session or self.session()).typed("ship", text, arguments, base=self.file.parent)

    def rewrite(self, body):
        self.body = body
        write(self.file, HEADER + body)
