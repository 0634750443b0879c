"""What a project's own skill needs from that project. Any other skill works in projects that cannot be seen."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from abstract.review import named_files, passages
from abstract.review.bundle import Document, line_at
from abstract.review.names import nearest
from abstract.review.rule import PRACTICES, Hit, rule
from abstract.review.subject import Subject

if TYPE_CHECKING:  # most reviews need neither module, and their patterns are slow to compile
    from abstract.review.project_paths import StalePath
    from abstract.review.tasks import TaskCall

_PACKAGE = {"../../../package.json": '{"scripts": {"pdf:merge": "node merge.js"}}'}
_SCRIPT = {"../../../tools/merge.sh": "#!/bin/sh"}
_MOSTLY_FOREIGN = 3  # absent tasks, from which a text with fewer present ones is taken to be about other projects


def _documents(subject: Subject) -> list[Document]:
    if not subject.project:
        return []
    return [subject.main, *(each for each in subject.references if not subject.is_template(each))]


@rule(
    "stale-path",
    "error",
    summary="A path in the project does not exist, and either git once tracked it or it names a script or a part of"
    " `.claude`. This is only a warning if the skill neither runs nor reads it. Examples, outputs and "
    "ignored files do not count.",
    cure="Correct the path, or remove what depends on it.",
    source=PRACTICES,
    costs={"dependencies": 0.5, "structure": 0.2, "structural_integrity": 0.2},
    failing={"SKILL.md": "Run `sh tools/join.sh`.", **_SCRIPT},
    passing={"SKILL.md": "Run `sh tools/merge.sh`.", **_SCRIPT},
)
def stale_path(subject: Subject) -> Iterator[Hit]:
    for document in _documents(subject):
        from abstract.review import project_paths

        is_main = document is subject.main
        found = list(project_paths.stale(subject, document))
        bundled = [mention.written for mention in named_files.missing(subject)] if found and is_main else []
        links = (
            {link.target.removeprefix("./") for link in document.outline.links} if found and subject.has_folder else ()
        )
        for each in found:
            is_said = each.written in links or any(each.written.endswith(name) for name in bundled)
            if not is_said and not subject.is_installed_copy:
                yield _stale(subject, each, document.path, is_main)


def _stale(subject: Subject, found: StalePath, file: str, is_main: bool) -> Hit:
    severity = "" if is_main and found.use != "named" else "warning"
    project = subject.workspace.files_of(subject.project)
    if not found.now:
        message = f"`{found.written}` does not exist" + " any more" * bool(found.was)
        near = found.was and project.successor(found.was)
        return Hit(found.line, message, file, severity, near and f"Write `{near}`, if that is meant.")
    start = found.was[: -len(found.written)]
    now = found.now.removeprefix(start)
    is_exact = f"{project.root}/{start}" == f"{subject.project}/" and found.now.startswith(start)
    message = f"`{found.written}` has moved to `{now}`"
    return Hit(found.line, message, file, severity, f"Write `{now}`.", edit=(found.written, now) if is_exact else None)


@rule(
    "missing-task",
    "error",
    summary="It runs a package script or a make target that no `package.json` or Makefile of the project has.",
    cure="Correct the name, or add the task.",
    source=PRACTICES,
    costs={"dependencies": 0.5, "structure": 0.2, "structural_integrity": 0.2},
    failing={"SKILL.md": "Run `npm run merge`.", **_PACKAGE},
    passing={"SKILL.md": "Run `npm run pdf:merge`.", **_PACKAGE},
)
def missing_task(subject: Subject) -> Iterator[Hit]:
    for document in _documents(subject):
        from abstract.review import project_paths, tasks

        text, absent, present = document.text, dict[str, tuple[tasks.TaskCall, int]](), set()
        defined = subject.workspace.tasks_of(subject.project)
        for call in tasks.called(text, document.body_offset):
            if defined.has(call):
                present.add(call.name)
            elif call.name not in absent and _is_meant(document, call, line := line_at(text, call.at)):
                absent[call.name] = call, line
        if absent and (subject.is_installed_copy or not project_paths.is_about_the_project(subject, document)):
            continue
        if len(absent) >= _MOSTLY_FOREIGN and len(absent) > len(present):
            shown = ", ".join(f"`{name}`" for name in [*absent][:6])
            message = f"the project lacks {len(absent)} of the tasks that this runs: {shown}"
            yield Hit(
                next(iter(absent.values()))[1], message, document.path, "warning", "Fit it to this project's own."
            )
            continue
        for call, line in absent.values():
            what = "Makefile has a target" if call.runner == "make" else "`package.json` has a script"
            near = nearest(call.name, defined.defined(call.runner) or ())
            is_run = not document.outline.prose[line - 1] or re.search(
                r"(?i)\b(?:run|execut)", passages.before(text, call.at)
            )
            severity = "" if is_run and document is subject.main else "warning"
            cure = near and f"Write `{near}`, if that is meant."
            yield Hit(line, f"no {what} called `{call.name}`", document.path, severity, cure)


def _is_meant(document: Document, call: TaskCall, line: int) -> bool:
    text, lead = document.text, passages.before(document.text, call.at)
    if f'"{call.name}":' in text or f"\n{call.name}:" in text or "git clone" in text:
        return False  # it has the task added, or runs in another project
    is_prose = bool(document.outline.prose[line - 1])
    if (is_prose and not lead.count("`") % 2) or (
        call.runner == "make" and re.search(r"make \w+ [a-z]+ [a-z]", document.line(line))
    ):
        return False
    if not passages.is_live(document, line) or passages.illustrates(lead) or passages.denies(lead):
        return False
    return not passages.is_in_doubt(document, line) and not re.search(r"\|\||\bor\b|--if-present", document.line(line))


RULES = (stale_path, missing_task)
