"""The files that a project has, those that git once tracked, and where they went."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path

from abstract import folders, git

_SECONDS = 20  # for one git command; without its answer there is no evidence, and so no finding
_MAX_FOLDERS = 5000  # searched where there is no git
_MAX_COMMITS, _MAX_MOVES, _MAX_TRACED = 5000, 5, 60
# A reviewed repository may be a stranger's, or a partial clone: it must start no program and fetch nothing.
_QUIETLY = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never")


class ProjectFiles:
    """Paths are from `root`, with `/`, and a folder counts as a path too."""

    def __init__(self, folder: str) -> None:
        found = folders.repository_root(folder)
        self.root, self.has_git = found or folder, bool(found)
        self._moves: dict[str, str] = {}
        self._ignored: dict[str, bool] = {}

    @cached_property
    def files(self) -> list[str]:
        if self.has_git:
            return self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        found = []
        for folder, inner, names in islice(os.walk(self.root), _MAX_FOLDERS):
            inner[:] = [name for name in inner if name not in ("node_modules", ".venv")]
            found += [f"{folder}/{name}"[len(self.root) + 1 :].replace(os.sep, "/") for name in names]
        return found

    def ending_in(self, path: str) -> list[str]:
        """What is there now, and may be meant by a path that starts in some folder of the project."""
        return [found for found in _ending_in(self._present, path) if os.path.exists(f"{self.root}/{found}")]

    def once_ending_in(self, path: str) -> list[str]:
        """What git has tracked under such a path, the path itself first. What is gone may be in another case."""
        if not self.has_git:
            return []
        gone = self._gone.get(path.rpartition("/")[2].lower(), [])
        found = [each for each in gone if f"/{each}".lower().endswith(f"/{path}".lower())]
        found += _ending_in(self._present, path)
        return sorted(set(found), key=lambda each: (len(each), each))

    def is_unseen(self, path: str) -> bool:
        """Whether a checkout may lack it and nothing be wrong: git ignores it, or it is in a submodule."""
        if path not in self._ignored:
            within = any(self.files.count(parent.as_posix()) for parent in Path(path).parents)
            check = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--", path, f"{path}/")
            self._ignored[path] = within or bool(self.has_git and self._git(*check))
        return self._ignored[path]

    def moved_to(self, path: str) -> str:
        """Where the file or folder is now, or "" if it was deleted."""
        if path not in self._moves and len(self._moves) < _MAX_TRACED:
            now = path
            for _ in range(_MAX_MOVES):
                now = self._next_name(now)
                if not now or os.path.exists(f"{self.root}/{now}"):
                    break
            self._moves[path] = now if now and os.path.exists(f"{self.root}/{now}") else ""
        return self._moves.get(path, "")

    def successor(self, path: str) -> str:
        """For a file that git did not see move: the only one of its name, if that was not there beside it."""
        namesakes, commit = self.ending_in(path.rpartition("/")[2]), self._last_removal(path)
        if len(namesakes) != 1 or not commit:
            return ""
        return "" if self._git("ls-tree", "-z", "--name-only", f"{commit}^", "--", namesakes[0]) else namesakes[0]

    def _next_name(self, path: str) -> str:
        fields = self._git("diff-index", "--cached", "-z", "-M", "--diff-filter=R", "--name-status", "HEAD")
        if not (moved := _renamed(path, fields)) and (commit := self._last_removal(path)):
            moved = _renamed(path, self._renames(commit))
        return moved

    def _last_removal(self, path: str) -> str:
        return next((commit for commit, gone in self._removals if gone == path or gone.startswith(f"{path}/")), "")

    def _renames(self, commit: str) -> list[str]:
        return self._git("diff-tree", "-r", "-z", "-M", "--no-commit-id", "--diff-filter=R", "--name-status", commit)

    @cached_property
    def _removals(self) -> list[tuple[str, str]]:
        """Each removed file with its commit, the latest first. What is only staged has no commit yet."""
        found, commit = [], ""
        staged = self._git("diff-index", "--cached", "-z", "--diff-filter=D", "--name-only", "HEAD")
        options = ("-z", "--no-renames", "--diff-filter=D", "--name-only", "--format=/%H", f"-{_MAX_COMMITS}")
        for field in (*staged, *self._git("log", *options)):
            if field.startswith("/"):
                commit = field[1:]
            else:
                found.append((commit, field.removeprefix("\n")))
        return found

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        return _by_last_part(self.files)

    @cached_property
    def _gone(self) -> dict[str, list[str]]:
        return _by_last_part(path for _, path in self._removals)

    def _git(self, *arguments: str) -> list[str]:
        result = git.attempt(Path(self.root), *_QUIETLY, *arguments, within=_SECONDS)
        return [] if result.status else [field for field in result.text.split("\0") if field]


def _by_last_part(files: Iterable[str]) -> dict[str, list[str]]:
    index, seen = defaultdict(list), set()
    for path in files:
        while path and path not in seen:
            seen.add(path)
            above, _, name = path.rpartition("/")
            index[name.lower()].append(path)
            path = above
    return index


def _ending_in(index: dict[str, list[str]], path: str) -> list[str]:
    return [found for found in index.get(path.rpartition("/")[2].lower(), []) if f"/{found}".endswith(f"/{path}")]


def _renamed(path: str, fields: list[str]) -> str:
    """From git's triples of status, old and new. A folder has moved if its renamed files agree on where to."""
    places = set()
    for old, new in zip(fields[1::3], fields[2::3]):
        if f"{old}/".startswith(f"{path}/") and new.endswith(rest := old[len(path) :]):
            places.add(new.removesuffix(rest))
    return places.pop() if len(places) == 1 else ""
