"""Real files and real git repositories for tests."""

import shutil
import subprocess
import sys

from support import ROOT


def git(folder, *arguments):
    result = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.rstrip("\n")


def commit_all(folder, message="Start"):
    """Commit everything in the folder, making it a repository first if need be."""
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def snapshot(folder):
    """Every file's bytes and mode, to show that nothing changed."""
    return {
        str(path.relative_to(folder)): (path.read_bytes(), path.stat().st_mode)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and ".git" not in path.relative_to(folder).parts
    }


def copy_plugin(destination):
    """The work tree without the tests and their tools. This Python's bytecode comes too, to spare compiling it."""
    tools = shutil.ignore_patterns(".git", "tests", "node_modules", ".*_cache", "build", "dist")

    def left_out(folder, names):
        stale = (name for name in names if name.endswith(".pyc") and sys.implementation.cache_tag not in name)
        return {*tools(folder, names), *stale}

    return shutil.copytree(ROOT, destination, ignore=left_out)
