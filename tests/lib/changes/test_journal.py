import errno
import itertools
import os
import pathlib
import signal
import subprocess
import sys

import pytest

from abstract import store
from abstract.changes import applier, journal, ledger, undo
from abstract.errors import AbstractError, Refused
from support import ROOT
from support.plans import RINSE, SKILL, STORE, apply, edit, item, make_skill, plan_file, prepare
from support.repos import commit_all, git, snapshot, write

ITEMS = (item(*RINSE), item("old", "new", path="notes.md"), item("", "# Jars", path="references/deep/jars.md"))
WRITES = ("fsync", "replace", "unlink", "rmdir", "chmod")


@pytest.fixture
def skill(project):
    path = make_skill(project)
    write(path.parent / "notes.md", "old\n")
    return path


def tree(project):
    return snapshot(project), sorted(project.rglob("*"))


def in_force():
    with store.connect() as db:
        return [change for change in ledger.load(db) if not change.undone]


def at_write(patch, number, act):
    """Call `act` just before the given call to the file system."""
    count = itertools.count()

    def wrap(real):
        def call(*arguments, **options):
            if next(count) == number:
                act()
            return real(*arguments, **options)

        return call

    for name in WRITES:
        patch.setattr(os, name, wrap(getattr(os, name)))
        if hasattr(pathlib, "_normal_accessor"):  # before Python 3.11, pathlib keeps its own copy of each function
            patch.setattr(pathlib._normal_accessor, name, getattr(os, name), raising=False)


def killed_at(number, work):
    child = os.fork()
    if not child:
        try:
            at_write(pytest.MonkeyPatch(), number, lambda: os.kill(os.getpid(), signal.SIGKILL))
            work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code)


@pytest.mark.parametrize("undoing", [False, True])
def test_a_kill_at_any_write_ends_in_the_old_state_or_the_new(skill, project, undoing):
    old, preview = tree(project), prepare(skill, *ITEMS)
    applier.apply(preview)
    new, endings = tree(project), []
    for number in itertools.count():
        if undoing != bool(in_force()):
            applier.apply(preview) if undoing else undo.revert(in_force()[0].id)
        work = (lambda: undo.revert(in_force()[0].id)) if undoing else (lambda: applier.apply(preview))

        if not killed_at(number, work):
            break

        for name, content in snapshot(project).items():  # even before recovery, no file is torn or stray
            assert content in (old[0].get(name), new[0].get(name))
        journal.recover()
        assert tree(project) == (new if in_force() else old), number
        endings.append(bool(in_force()))
    assert set(endings) == {True, False}
    assert len(endings) > 15


def test_a_full_disk_at_any_write_changes_nothing(skill, project, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    old, preview, failures = tree(project), prepare(skill, *ITEMS), 0
    while not in_force():
        with monkeypatch.context() as patch:
            at_write(patch, failures, full)
            try:
                applier.apply(preview)
            except AbstractError as error:
                assert "No space left on device. Nothing was changed" in str(error)
                assert tree(project) == old
                failures += 1
    assert failures > 20
    assert skill.read_text() == SKILL.replace(*RINSE)


def test_recovery_leaves_what_the_user_has_edited_since(skill, project):
    preview = prepare(skill, *ITEMS)

    def die_before_recording():
        ledger.save = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        applier.apply(preview)

    assert killed_at(-1, die_before_recording)
    edit(skill.parent / "notes.md", "new", "mine")
    journal.recover()

    assert (skill.read_text(), (skill.parent / "notes.md").read_text()) == (SKILL, "mine\n")


def test_a_skill_on_another_file_system(skill, project, config, monkeypatch):
    def replace(source, target, real=os.replace):
        if str(source).startswith(str(config)) != str(target).startswith(str(config)):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real(source, target)

    old = tree(project)
    monkeypatch.setattr(os, "replace", replace)

    change = apply(skill, *ITEMS)

    assert sorted(snapshot(skill.parent)) == ["SKILL.md", "notes.md", "references/deep/jars.md"]
    undo.revert(change.id)
    assert tree(project) == old


def test_an_edit_after_the_preview_stops_the_write(skill, project, config):
    preview = prepare(skill, *ITEMS)
    edit(skill, *STORE)
    edited = tree(project)

    with pytest.raises(Refused, match="changed since the preview"):
        applier.apply(preview)

    assert (tree(project), list((config / "abstract/backups").iterdir())) == (edited, [])


def test_appliers_at_once_lose_nothing(project, home):
    skill = make_skill(project)
    commit_all(project)
    command = [sys.executable, ROOT / "scripts/apply_plan.py", "--yes", "--commit", "--bump", "patch"]
    plans = [plan_file(home, item("", f"Tip {n}."), name=f"{n}.md") for n in range(3)]

    rivals = [subprocess.Popen([*command, plan], stdout=subprocess.DEVNULL) for plan in plans]

    assert [rival.wait() for rival in rivals] == [0, 0, 0]
    assert all(text in skill.read_text() for text in ("Tip 0.", "Tip 1.", "Tip 2.", "version: 0.1.2"))
    assert (git(project, "rev-list", "--count", "HEAD"), git(project, "status", "--short")) == ("4", "")
