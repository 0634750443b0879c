"""Take from one thread its errors outside any skill."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from abstract import markup
from abstract.curate.excerpts import HOME, LONGEST_COMMAND, job_of, job_of_command, relative, stamp
from abstract.curate.records import Stumble
from abstract.runs import marks
from abstract.runs.patterns import recurring_error
from abstract.session import Call, Session, run_id


def find(calls: Sequence[Call], inside: set[str], session: Session, project: str) -> Iterator[Stumble]:
    for index, call in enumerate(calls):
        failed = call.status in ("error", "denied") and call.id not in inside and call.time
        if failed and (met := recurring_error.error_in(calls, index)):
            path = marks.excerpt(relative(session.cwd, call.path), LONGEST_COMMAND)
            texts = (text.replace(f"{HOME.sub('~', session.cwd)}/", "") for text in (met.line, met.call, met.fix))
            fixed = [job_of_command(met.fix)] if met.fix and call.action == "shell" else []
            job = " ".join(run_id(each)[:8] for each in dict.fromkeys([job_of(call), *fixed]))
            where = (run_id(call.id), markup.one_line(session.id), project, stamp(call.time))
            yield Stumble._make((*where, met.key, *texts, call.action, job, HOME.sub("~", path)))
