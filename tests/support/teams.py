"""Several people's machines, each with a store of its own."""

import contextlib
import json
import os
from unittest import mock

from abstract import store
from abstract.changes import ledger
from abstract.retro.datasets import labels
from abstract.runs.stored import history, ratings
from abstract.team import bundle

LABEL = labels.as_row(
    labels.Label("src/a.py", ".claude/skills/deploy/SKILL.md", "tone", "high", 2, 1, "Shorter"), labels.Worktask("w1")
)


class Machine:
    def __init__(self, home, job):
        self.home, self._job, self._exports = home, job, 0
        self.config = home / ".claude"
        self.config.mkdir(parents=True)

    def here(self):
        return mock.patch.dict(
            os.environ, HOME=str(self.home), CLAUDE_CONFIG_DIR=str(self.config), CODEX_HOME=str(self.home / ".codex")
        )

    @contextlib.contextmanager
    def db(self):
        with self.here(), store.connect() as db:
            yield db

    def job(self, *arguments):
        with self.here():
            return self._job(*arguments)

    def has(self, trial):
        with self.db() as db:
            trial.save(db)
        return self

    def export(self, *flags):
        self._exports += 1
        path = self.home / f"{self._exports}.jsonl"
        result = self.job("export_data", "--out", path, *flags)
        assert (result.code, result.err) == (0, "")
        return path

    def take(self, *bundles):
        result = self.job("import_data", *bundles, "--json")
        assert result.code == 0, result.err
        return result.json

    def contents(self):
        with self.db() as db:
            return history.load(db), ratings.load(db), ledger.load(db), labels.load(db)


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()[1:-1]]


def rewritten(path, change):
    """The bundle as another program might write it: well formed, with `change` made to its records."""
    found = records(path)
    change(found)
    path.write_text(bundle.render(found, "2030-01-01T00:00:00.000Z", True))
    return path
