"""Find stored runs again in their transcripts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from abstract import redaction
from abstract.audit import telling
from abstract.audit.story import Story
from abstract.errors import UnreadableFile
from abstract.hosts import registry
from abstract.runs import split
from abstract.runs.records import Run


class Transcripts:
    """Runs outlive their transcripts, so only some of them can be read."""

    def __init__(self) -> None:
        self._paths = registry.files_by_session()

    def holds(self, run: Run) -> bool:
        """An agent whose own transcript is gone left only its totals, and no version of its text."""
        is_empty = run.kind == "agent" and not run.model
        return run.origin == "transcript" and run.session in self._paths and not is_empty

    def stories(self, runs: Iterable[Run]) -> dict[str, Story]:
        """By run id, for those that can be read."""
        by_path: defaultdict[str, dict[str, Run]] = defaultdict(dict)
        for run in filter(self.holds, runs):
            for path in self._paths[run.session]:
                by_path[path][run.id] = run
        found = {}
        for path, wanted in by_path.items():
            try:
                session = registry.read(path, "all")
            except (OSError, UnreadableFile):
                continue
            with redaction.knowing(registry.said_in(session)):
                session = session.until_it_enters(registry.closed_folders(path, session))
                traces = (trace for trace in split.traces(session) if trace.id in wanted)
                found.update({trace.id: telling.tell(wanted[trace.id], trace, session) for trace in traces})
        return found
