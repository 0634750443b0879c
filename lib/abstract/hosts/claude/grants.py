"""Claude Code's permission rules, and which shell commands it runs without one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from abstract.text import shell
from abstract.text.vocabulary import word_set

_RULE = re.compile(r"""[^\s,()\[\]"']+(?:\((?:[^()]|\([^()]*\))*\))?""")
_QUOTES = str.maketrans("", "", "\"'")
# Generous on purpose: a command that is wrongly here is only passed over.
_READ_ONLY = word_set("""
: [ [[ alias arch base64 basename cal cat cd cksum cmp column comm command cut date df diff dirname du echo egrep exit
expand expr false fd fgrep file find fmt fold free getconf grep groups head hexdump history hostname id jq locale ls
lsof md5sum netstat nl nproc numfmt od paste pgrep pr printf ps pwd read readlink realpath rev rg sed seq sha1sum
sha256sum shasum sleep sort stat strings tac tail test tr tree true tsort type uname unexpand uniq uptime wc which
whoami xargs
""")
_READ_ONLY_JOBS = {
    "git": word_set("""
blame branch cat-file describe diff for-each-ref grep log ls-files ls-remote merge-base reflog remote rev-list rev-parse
shortlog show show-ref stash status tag worktree --get
"""),
    "docker": word_set("images inspect logs ps"),
    **dict.fromkeys(("node", "python", "claude"), word_set("--version -v")),
}


def rules(value: object) -> list[str]:
    """The rules or tool names in a frontmatter value, which may be a list, or text with commas or spaces."""
    parts = value if isinstance(value, list) else [value]
    return [rule for part in parts if isinstance(part, str) for rule in _RULE.findall(part[:20_000])]


def unapproved(command: str, granted: Iterable[str]) -> Iterator[shell.Step]:
    """The steps of a command that need approval and that no rule approves, unless `approves_all`."""
    patterns = list(_shell_patterns(granted))
    for step in shell.steps(command):
        written = " ".join(step.words).translate(_QUOTES)
        if not _only_reads(step) and not any(fnmatchcase(written, pattern) for pattern in patterns):
            yield step


def cannot_be_checked(command: str) -> bool:
    """No narrower rule approves a command within another, unless its output is merely echoed."""
    return bool(re.search(r"\$\((?!\()", re.sub(r"""'[^']*'|echo "[^"]*\"""", "", command)))


def approves_all(granted: Iterable[str]) -> bool:
    return "*" in _shell_patterns(granted)


def rule_for(step: shell.Step) -> str:
    """A narrow rule that approves the step."""
    words = [*step.launcher]
    for word in step.arguments[:2] if len(words) == 1 else ():
        if not re.fullmatch(r"[a-z][\w:-]*", word):
            break
        words.append(word)
    return f"Bash({' '.join(words)} *)"


def _shell_patterns(granted: Iterable[str]) -> Iterator[str]:
    for rule in granted:
        tool, _, inside = rule.removesuffix(")").partition("(")
        if tool in ("Bash", "PowerShell"):
            pattern = re.sub(r":\*$", " *", inside.translate(_QUOTES)).replace("[", "[[]").replace("?", "[?]")
            yield from (pattern or "*", pattern.removesuffix(" *"))


def _only_reads(step: shell.Step) -> bool:
    if step.program in _READ_ONLY_JOBS:
        return not _READ_ONLY_JOBS[step.program].isdisjoint(step.arguments[:4])
    return step.program in _READ_ONLY
