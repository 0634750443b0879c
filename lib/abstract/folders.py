"""Our own folders, those above a path, and its twins in other work trees. Hooks use this, so it imports only `os`."""

from __future__ import annotations

import os


def config() -> str:
    """Claude Code's own folder."""
    return _named_by("CLAUDE_CONFIG_DIR", "~/.claude")


def state(*parts: str) -> str:
    """A place in our private state. It may not exist yet."""
    return os.path.join(config(), "abstract", *parts)


def plugins() -> str:
    """Claude Code's records, clones and copies of plugins."""
    return _named_by("CLAUDE_CODE_PLUGIN_CACHE_DIR", os.path.join(config(), "plugins"))


def codex() -> str:
    return _named_by("CODEX_HOME", "~/.codex")


def upwards(start: str) -> list[str]:
    """The folder itself, then each one above it."""
    found = [start]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def repository_root(start: str) -> str:
    """The real path of the work tree that holds `start`, which need not exist; "" if there is none."""
    return next(filter(is_work_tree, upwards(os.path.realpath(start))), "")


def is_work_tree(folder: str | os.PathLike[str]) -> bool:
    """As git judges it: an empty `.git`, which sandboxes and archives leave behind, is no repository."""
    marker = os.path.join(folder, ".git")
    if os.path.isdir(marker):
        return os.path.lexists(os.path.join(marker, "HEAD"))
    return os.path.isfile(marker) and os.path.getsize(marker) > 0


def in_main_tree(path: str) -> str:
    """The same place in the repository's main work tree, if `path` is in a linked one. Neither need exist."""
    root = next(filter(is_work_tree, upwards(path)), "")
    if root and (main := _main_tree(root)):
        path = main + path[len(root) :]
    # Claude Code's own work trees are known by their place, even after it has removed them.
    above, found, below = path.partition(os.path.join(os.sep + ".claude", "worktrees", ""))
    return os.path.normpath(os.path.join(above, below.partition(os.sep)[2])) if found and above else path


def in_each_tree(path: str) -> list[str]:
    """The same place in every work tree of the repository, the main one first."""
    main = in_main_tree(path)
    root = next(filter(is_work_tree, upwards(main)), "")
    records = os.path.join(root, ".git", "worktrees")
    names = sorted(os.listdir(records)) if root and os.path.isdir(records) else []
    links = filter(None, (_pointer(os.path.join(records, name, "gitdir")) for name in names))
    return list(dict.fromkeys([main, *(os.path.dirname(link) + main[len(root) :] for link in links), path]))


def _named_by(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


def _main_tree(root: str) -> str:
    """Empty for the main tree itself, for a submodule, and where the repository is bare."""
    private = _pointer(os.path.join(root, ".git"))
    shared = private and _pointer(os.path.join(private, "commondir"))
    main = os.path.dirname(shared)
    return main if shared and shared in (os.path.join(main, ".git"), _pointer(os.path.join(main, ".git"))) else ""


def _pointer(file: str) -> str:
    """The path that one of git's one-line files leads to, or ""."""
    try:
        with open(file, "rb") as opened:
            target = os.fsdecode(opened.readline(4096)).strip().removeprefix("gitdir: ")
    except (OSError, ValueError):
        return ""
    return os.path.normpath(os.path.join(os.path.dirname(file), target)) if target else ""
