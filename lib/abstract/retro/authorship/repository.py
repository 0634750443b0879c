"""What the retrospective asks of git. It only reads, and so does without GitPython."""

from __future__ import annotations

import functools
import os
import re
import threading
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from abstract import git, paths
from abstract.errors import AbstractError
from abstract.retro.authorship import contents
from abstract.retro.authorship.contents import Content

APPLIED_SUBJECT = "Apply self-improvement"
MOST_COMMITS = 2000  # how far back an agent's commit is looked for

_SECONDS = 600
_PATHS_AT_ONCE = 400
_MOST_ELSEWHERE = 200
# Not `git diff`, which refreshes the index and so hides what `was_restored` looks for.
_STATUS = ("status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules")
_AGENT = re.compile(r"(?m)^Agent:[ \t]*(\S.*)$")
_AGENT_AUTHOR = re.compile(r"(?i)claude(?: code)? <|.*<noreply@anthropic\.com>")


class NoBaseline(AbstractError):
    """There is no commit to compare with."""


class Commit(NamedTuple):
    id: str
    time: int
    parent: str
    author: str
    message: str

    @property
    def agents(self) -> list[str]:
        return [name.strip() for name in _AGENT.findall(self.message)]

    @property
    def is_applied_proposal(self) -> bool:
        return APPLIED_SUBJECT in self.message.partition("\n")[0]

    @property
    def is_delivery(self) -> bool:
        return bool(self.agents or _AGENT_AUTHOR.match(self.author)) and not self.is_applied_proposal


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._status_reader: threading.Thread | None = None
        self._early_status = git.Result(1, b"", "")
        self._blobs: dict[tuple[str, str], str] = {}
        self._contents: dict[str, Content] = {"": Content([], "missing"), "odd": Content([], "unreadable")}

    @functools.cached_property
    def history(self) -> list[Commit]:
        """Newest first; empty before the first commit."""
        return self.log("--ignore-missing", f"--max-count={MOST_COMMITS}", "HEAD", "--")

    def start_status(self) -> None:
        """In a large repository nothing takes longer, so it is begun ahead of need."""

        def read() -> None:
            self._early_status = self._attempt(*_STATUS)

        self._status_reader = threading.Thread(target=read)
        self._status_reader.start()

    @functools.cached_property
    def _status(self) -> list[str]:
        if self._status_reader:
            self._status_reader.join()
        return _split(self._run(*_STATUS) if self._early_status.status else self._early_status)

    @functools.cached_property
    def _dirty(self) -> set[str]:
        return {entry[3:] for entry in self._status}

    def log(self, *arguments: str) -> list[Commit]:
        form = "--format=%H%n%ct%n%P%n%an <%ae>%n%B"
        listed = self._run("log", "-z", "--no-show-signature", "--no-follow", form, *arguments)
        records = [record.split("\n", 4) for record in listed.text.split("\0") if record]
        return [Commit(id_, int(time or 0), parents.partition(" ")[0], *rest) for id_, time, parents, *rest in records]

    def resolve(self, ref: str) -> Commit:
        found = self._attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if found.status or not re.fullmatch("[0-9a-f]+", found.text):
            shallow = self._run("rev-parse", "--is-shallow-repository").text == "true"
            cure = "This clone is shallow: run `git fetch --unshallow`." if shallow else "See `git log --oneline`."
            raise NoBaseline(f"{ref!r} is not a commit in {self.root}", cure)
        return self.log("-1", found.text, "--")[0]

    def head_at(self, moment: float) -> Commit | None:
        return next((commit for commit in self.history if commit.time <= moment), None)

    def differing(self, commit: Commit | None) -> tuple[list[str], list[str]]:
        """The paths that are not as in the commit, and those that git does not track."""
        tracked = [entry[3:] for entry in self._status if not entry.startswith("??")]
        if commit and self.history and commit != self.history[0]:
            tracked += self._names("diff-tree", "-r", "--name-only", "-z", "--ignore-submodules", commit.id, "HEAD")
        return tracked, [entry[3:] for entry in self._status if entry.startswith("??")]

    def work_of_others(self) -> list[Commit]:
        """Recent commits that HEAD does not hold and that the user did not write."""
        tips = ("--branches", "--remotes", "FETCH_HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD")
        limits = ("--no-merges", "--since=90.days", f"--max-count={_MOST_ELSEWHERE}")
        commits = self.log("--ignore-missing", *limits, *tips, "--not", "HEAD", "--")
        return [commit for commit in commits if not self._is_the_users(commit)]

    def own_commits(self, old: str, new: str) -> list[Commit]:
        """Those by the user that `new` has and `old` lacks."""
        commits = self.log("--ignore-missing", "--no-merges", f"--max-count={_MOST_ELSEWHERE}", new, f"^{old}", "--")
        return [each for each in commits if each.parent and self._is_the_users(each) and not each.is_applied_proposal]

    def is_remote(self, ref: str) -> bool:
        """Whether the name, as it was given to `git merge`, stands for what was fetched."""
        return ref == "FETCH_HEAD" or "@{" in ref or ref.partition("/")[0] in ("refs", "remotes", *self._remotes)

    @functools.cached_property
    def _remotes(self) -> list[str]:
        return self._attempt("remote").text.split()

    @functools.cached_property
    def _user(self) -> str:
        return self._attempt("var", "GIT_AUTHOR_IDENT").text.rsplit(" ", 2)[0]

    def _is_the_users(self, commit: Commit) -> bool:
        return not commit.is_delivery and _is_same_person(commit.author, self._user)

    def changed_by(self, commits: Collection[str]) -> dict[str, set[str]]:
        """The paths that each commit changed. One that is gone is left out."""
        listing = ("--no-walk", "--ignore-missing", "--stdin", "-z", "--format=/%H", "--name-only", "--no-renames")
        names = self._attempt("log", *listing, stdin="\n".join(commits).encode()).text if commits else ""
        found: dict[str, set[str]] = {}
        paths: set[str] = set()
        for name in names.split("\0"):
            if name.startswith("/"):
                paths = found[name[1:]] = set()
            else:
                paths.add(name.removeprefix("\n"))
        return found

    def added_since(self, moment: float) -> list[str]:
        since = f"--since=@{max(0, int(moment) - 1)} +0000"
        listing = ("log", "-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A", since)
        return self._names(*listing) if self.history else []

    def was_restored(self, path: str, delivered: float) -> bool:
        """Whether git itself wrote the file, from a commit older than the delivery. A hand leaves the index stale."""
        last = self.log("-1", "HEAD", "--", path) if self.history and path not in self._dirty else []
        if not last or last[0].time > delivered:
            return False
        return not self._names("diff-index", "--name-only", "-z", "HEAD", "--", path)

    def read(self, revision: str, paths: Collection[str]) -> dict[str, Content]:
        """The files as they are in a commit. A commit that is gone, as in a shallow clone, has none."""
        wanted = [path for path in paths if (revision, path) not in self._blobs]
        self._blobs.update(((revision, path), "") for path in wanted)
        unread = set()
        for path, mode, blob, size in self._listing(revision, wanted):
            self._blobs[revision, path] = blob if mode.startswith("100") else "odd"
            if mode.startswith("100") and int(size) > contents.MAX_BYTES:
                self._contents[blob] = Content([], "too-large")
            unread.add(self._blobs[revision, path])
        self._load(unread - self._contents.keys())
        return {path: self._contents[self._blobs[revision, path]] for path in paths}

    def _listing(self, revision: str, paths: Sequence[str]) -> Iterable[tuple[str, str, str, str]]:
        wanted = set(paths)
        only = paths if len(paths) <= _PATHS_AT_ONCE else ["."]
        listed = self._attempt("ls-tree", "-r", "-l", "-z", revision, "--", *only).text if paths else ""
        for facts, _, path in (record.partition("\t") for record in listed.split("\0")):
            if path in wanted:
                mode, _, blob, size = facts.split()
                yield path, mode if size.isdigit() else "", blob, size

    def _load(self, blobs: Collection[str]) -> None:
        data = self._run("cat-file", "--batch", stdin="\n".join(blobs).encode() + b"\n").out if blobs else b""
        position = 0
        for blob in blobs:
            start = data.index(b"\n", position) + 1
            size = int(data[position:start].split()[-1])
            self._contents[blob], position = contents.of_bytes(data[start : start + size]), start + size + 1

    def _attempt(self, *arguments: str, stdin: bytes | None = None) -> git.Result:
        return git.attempt(self.root, *arguments, stdin=stdin, within=_SECONDS)

    def _run(self, *arguments: str, stdin: bytes | None = None) -> git.Result:
        return git.run(self.root, *arguments, stdin=stdin, within=_SECONDS)

    def _names(self, *arguments: str) -> list[str]:
        return _split(self._run(*arguments))


def _split(listing: git.Result) -> list[str]:
    return [os.fsdecode(name) for name in listing.out.split(b"\0") if name]


def _is_same_person(one: str, other: str) -> bool:
    """By name or by address, since a forge commits under an address of its own."""
    return any(a == b for a, b in zip(one.lower().split(" <"), other.lower().split(" <")))


def at(path: Path) -> Repository | None:
    root = paths.repository_root(path)
    return Repository(root) if root else None
