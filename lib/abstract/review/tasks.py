"""Package scripts and make targets: those that a text runs, and those that a project defines."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from abstract import files
from abstract.errors import UnreadableFile
from abstract.loose_json import mapping
from abstract.review import passages
from abstract.review.repository import ProjectFiles
from abstract.skill import plugins
from abstract.text.vocabulary import word_set

_OPTIONS = r"(?: (?:(?:--filter|-F|--prefix|-C|--dir|--cwd|--workspace|workspace)[ =]\S+|-[rswj]\d*|--silent)){0,6}"
_COMMAND = re.compile(
    rf"(?:pnpm|npm|yarn|bun|make){_OPTIONS}( run(?:-script)?)?{_OPTIONS}"
    r" ([a-z][\w.:-]*\w)(?![\w<{$*\[/=|@-]|[.:][\w<{$*\[])"
)
_STARTS_A_COMMAND = re.compile(r"(?:^\s*(?:\$ )?|`|&& |; |\|\| |\$\()(?:[A-Z_]+=\S* )*$")
_OWN_COMMANDS = word_set("""
add approve-builds audit bin cache catalog config constraints create dedupe deploy dlx doctor env exec explain fetch
global help ignored-builds import info init install install-test it licenses link list ll ln login logout ls node npm
outdated owner pack patch patch-commit patch-remove pkg plugin prune publish rebuild recursive remove rm root run
self-update server set setup store un uninstall unlink unplug up update upgrade upgrade-interactive version view whoami
why workspace workspaces ci clean sbom start
""")
# Programs whose package has another name.
_PROGRAMS = word_set("tsc tsserver nuxi ng sb cap biome changeset attw depcruise ncu run-p run-s svelte-kit cz")
_TARGETS = re.compile(r"(?m)^([^\s:=#][^:=#\n]*)::?(?![:=])")
_MAKEFILE = re.compile(r"(?:^|/)(?:(?:GNU)?[Mm]akefile[\w.]*|[^/]*\.mk)$")
_MAX_COMMANDS, _MAX_MANIFESTS = 500, 2000


class TaskCall(NamedTuple):
    runner: str
    name: str
    at: int
    is_explicit: bool  # with `run`, so it cannot be one of the runner's own commands


def called(text: str, start: int) -> Iterator[TaskCall]:
    for match in islice(_COMMAND.finditer(text, start), _MAX_COMMANDS):
        runner, name = match[0].partition(" ")[0], match[2]
        is_bare = not match[1] and runner != "make"
        if (is_bare and (runner in ("npm", "bun") or name in _OWN_COMMANDS)) or re.search(r"\.[cm]?[jt]s$", name):
            continue
        if _STARTS_A_COMMAND.search(passages.before(text, match.start())):
            yield TaskCall(runner, name, match.start(), not is_bare)


class ProjectTasks:
    """A task of any package counts, since the text seldom says in which folder it runs."""

    def __init__(self, project: ProjectFiles) -> None:
        self._project = project

    def defined(self, runner: str) -> frozenset[str] | None:
        """None where that cannot be known: there is no manifest, or a Makefile makes up its targets."""
        return self._targets if runner == "make" else self._scripts

    def has(self, call: TaskCall) -> bool:
        names = self.defined(call.runner)
        if names is None or call.name in names:
            return True
        if call.runner == "make":
            return any(re.fullmatch(re.escape(name).replace("%", ".+"), call.name) for name in names if "%" in name)
        if call.is_explicit and call.runner in ("npm", "pnpm"):
            return False
        is_installed = os.path.exists(f"{self._project.root}/node_modules/.bin/{call.name}")
        return is_installed or call.name in _PROGRAMS or call.name in self._programs

    @cached_property
    def _packages(self) -> list[dict[str, object]]:
        names = [name for name in self._project.files if f"/{name}".endswith("/package.json") and name[0] != "."]
        return [plugins.read_object(Path(self._project.root, name)) for name in names[:_MAX_MANIFESTS]]

    @cached_property
    def _scripts(self) -> frozenset[str] | None:
        names = frozenset(name for package in self._packages for name in mapping(package.get("scripts")))
        return names if any(self._packages) else None

    @cached_property
    def _programs(self) -> set[str]:
        """What the dependencies may install: each is taken to be named after a part of its package's name."""
        tables = ("dependencies", "devDependencies", "bin")
        names = {name for package in self._packages for table in tables for name in mapping(package.get(table))}
        return {part for name in names for part in (*re.split("[@/]", name), *re.split("[@/-]", name))}

    @cached_property
    def _targets(self) -> frozenset[str] | None:
        names, targets = list(filter(_MAKEFILE.search, self._project.files))[:_MAX_MANIFESTS], set()
        for name in names:
            try:
                text = files.read_text(Path(self._project.root, name))
            except UnreadableFile:
                return None
            if any(
                not self._project.ending_in(path)
                for path in re.findall(r"(?m)^-?include +(\S*(?:mk|akefile\S*))", text)
            ):
                return None
            targets |= {name for rule in _TARGETS.findall(text) if rule[0] != "." for name in rule.split()}
            # A variable that is a whole target stands for its words; within a target's name, for anything.
            for variable in re.findall(r"(?m)^\$[({](\w+)[)}] *:(?!=)", text):
                targets |= {
                    word for value in re.findall(rf"(?m)^{variable} *[:?+]?=(.*)", text) for word in value.split()
                }
        patterns = {re.sub(r"\$[({]\w*[)}]", "%", target) if target[0] != "$" else target for target in targets}
        return frozenset(patterns) if names else None
