"""A change's state is read from the files."""

import random

import pytest

from abstract import schemas, store
from abstract.changes import ledger
from support.plans import (
    RINSE,
    SKILL,
    SKILL_PATH,
    STORE,
    apply,
    edit,
    git_hook,
    item,
    make_skill,
    plan_file,
    run_apart,
)
from support.repos import commit_all, git, write


@pytest.fixture
def states(job):
    def listed():
        found = job("undo", "--json").json
        assert schemas.problems("undo", found) == []
        return [row["state"] for row in reversed(found["changes"])]

    return listed


def test_a_revert_undoes_a_change_for_every_reader_and_its_revert_brings_it_back(skill, project, states, job):
    change = apply(skill, item(*RINSE), item("", "x", path="references/a.md"), bump="patch", commit=True)
    git(project, "branch", "still-has-it")
    git(project, "revert", "--no-edit", "HEAD")
    edit(skill, *STORE)
    commit_all(project)

    with store.connect() as db:
        assert ledger.load(db)[0].undone >= change.applied
        assert ledger.in_force(db, [str(skill)]) == []
    assert "undone already" in job("undo", change.id, "--yes").out

    git(project, "revert", "--no-edit", "HEAD~1")
    assert states() == ["applied"]


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        (*RINSE[::-1], "undone"),
        (RINSE[1], "1. Rinse it twice.", "applied"),
        (*STORE, "applied"),
        ("\n", "\r\n", "applied"),
    ],
)
def test_only_an_edit_that_takes_the_change_back_undoes_it(project, states, old, new, state):
    skill = make_skill(project)
    apply(skill, item(*RINSE), bump="patch")
    edit(skill, old, new)

    assert states() == [state]


def test_an_added_line_that_was_moved_is_still_there(project, states):
    skill = make_skill(project)
    apply(skill, item("", "Label each jar."))
    write(skill, SKILL.replace("# Jam\n", "# Jam\nLabel each jar.\n"))

    assert states() == ["applied"]


def test_changes_that_build_on_each_other_are_discarded_together(skill, project, states):
    apply(skill, item(*RINSE))
    apply(skill, item(RINSE[1], "1. Scald the jar."))
    git(project, "checkout", "--", SKILL_PATH)

    assert states() == ["undone", "undone"]


def test_making_a_change_again_does_not_revive_the_first(skill, states, job):
    job("undo", apply(skill, item(*RINSE)).id, "--yes")
    apply(skill, item(*RINSE), item(*STORE))

    assert states() == ["undone", "applied"]


@pytest.mark.parametrize(
    ("commit", "away", "back", "place"),
    [(True, "switch -q main", "switch -q tidy", "the branch tidy"), (False, "stash -q", "stash pop -q", "the stash")],
)
def test_undo_is_refused_where_the_change_is_not(skill, project, states, job, commit, away, back, place):
    git(project, "switch", "-qc", "tidy")
    change = apply(skill, item(*RINSE), commit=commit)
    git(project, *away.split())

    result = job("undo", change.id, "--yes")

    assert (result.code, place in result.err, states()) == (1, True, ["elsewhere"])
    git(project, *back.split())
    assert (job("undo", change.id, "--yes").code, skill.read_text()) == (0, SKILL)


@pytest.mark.parametrize("place", ["../feature", ".claude/worktrees/feature"])
@pytest.mark.parametrize("merge", ["merge -q feature", "merge -q --squash feature"])
def test_undo_follows_a_work_tree_that_was_merged_and_removed(skill, project, home, job, monkeypatch, place, merge):
    git(project, "worktree", "add", "-qb", "feature", place)
    change = apply((project / place / SKILL_PATH).resolve(), item(*RINSE), item("", "x", path="a.md"), commit=True)
    git(project, "worktree", "remove", place)
    assert "the branch feature" in job("undo", change.id, "--yes").err
    git(project, *merge.split())
    commit_all(project)
    monkeypatch.chdir(home)

    assert job("undo", change.id, "--yes", "--commit").code == 0
    assert (skill.read_text(), list(skill.parent.iterdir()), git(project, "status", "-s")) == (SKILL, [skill], "")


def test_undo_follows_a_renamed_project(skill, project, states, job, monkeypatch):
    change = apply(skill, item(*RINSE), commit=True)
    monkeypatch.chdir(project.parent)
    renamed = project.rename(project.with_name("renamed"))
    assert states() == ["missing"]
    monkeypatch.chdir(renamed)

    assert (job("undo", change.id, "--yes").code, (renamed / SKILL_PATH).read_text()) == (0, SKILL)


class Workday:
    """Random use of one repository. Each change rewrites a line of its own, so the files say which are there."""

    HOOKS = (
        ("pre-commit", "exit 0"),
        ("pre-commit", "echo x >> stamp.txt; git add stamp.txt"),
        ("post-commit", "kill -INT 0"),
        ("pre-commit", "kill -INT 0"),
        ("commit-msg", "exit 1"),
    )

    def __init__(self, project, job, seed):
        self.project, self.job, self.random, self.lines = project, job, random.Random(seed), {}
        self.skill = make_skill(project, SKILL + "".join(f"\nNote {n} is plain.\n\n## {n}\n" for n in range(40)))
        for name in ("stamp.txt", "staged.txt", "edited.txt"):
            write(project / name, "0\n")
        commit_all(project)
        git(project, "branch", "other")

    def with_a_hook(self, name, *arguments):
        stage, body = self.random.choice(self.HOOKS)
        hook = git_hook(self.project, body, stage)
        out = run_apart(name, *arguments).stdout if "kill" in body else self.job(name, *arguments).out
        hook.unlink()
        if stage != "post-commit" and body in ("kill -INT 0", "exit 1"):  # the user commits what the hook refused
            assert git(self.project, "diff", "--cached", "--name-only", "--", ".claude") == ""
            git(self.project, "commit", "-q", "--allow-empty", "-m", "By hand", "--", SKILL_PATH)
        return out

    def plan(self):
        old = f"Note {len(self.lines)} is plain."
        return plan_file(self.project.parent, item(old, old.replace("plain", "vivid"))), old.replace("plain", "vivid")

    def apply(self):
        plan, line = self.plan()
        out = self.with_a_hook("apply_plan", plan, "--skill", self.skill, "--yes", "--commit")
        self.lines[out.partition("\nChange: ")[2][:8]] = line

    def undo(self):
        if self.lines:
            change = self.random.choice(sorted(self.lines))
            self.with_a_hook("undo", change, "--yes", "--commit")
            assert self.lines[change] not in self.skill.read_text()

    def revert(self):
        if commit := git(
            self.project, "log", "-1", "--no-merges", "--format=%H", "HEAD", "--not", "start", "--", SKILL_PATH
        ):
            git(self.project, "stash", "-q")
            git(self.project, "revert", "--no-edit", commit)
            git(self.project, "stash", "pop", "-q", "--index")

    def switch(self):
        git(
            self.project,
            "switch",
            "-q",
            {"main": "other", "other": "main"}[git(self.project, "branch", "--show-current")],
        )

    def work_tree(self):
        (plan, line), tree = self.plan(), self.project.parent / "tree"
        git(self.project, "worktree", "add", "-qb", "tree", str(tree))
        self.lines[
            self.job("apply_plan", plan, "--skill", tree / SKILL_PATH, "--yes", "--commit", "--json").json["change"]
        ] = line
        git(self.project, "merge", "-q", "--ff-only", "tree")
        git(self.project, "worktree", "remove", str(tree))
        git(self.project, "branch", "-qd", "tree")


@pytest.mark.parametrize("seed", range(3))
def test_git_and_the_list_of_changes_stay_true_through_mixed_use(project, job, seed):
    day = Workday(project, job, seed)
    git(project, "tag", "start")
    for name in ("staged.txt", "edited.txt", "new.txt"):
        write(project / name, "mine\n")
    git(project, "add", "staged.txt")

    for step in day.random.sample([day.apply] * 4 + [day.undo, day.revert, day.switch, day.work_tree] * 2, 12):
        step()

        assert git(project, "status", "-s").splitlines() == [" M edited.txt", "M  staged.txt", "?? new.txt"], step
        listed = {row["id"]: row["state"] == "applied" for row in job("undo", "--json").json["changes"]}
        assert listed == {key: line in day.skill.read_text() for key, line in day.lines.items()}, step


def test_the_verdicts_and_the_memory_learn_of_a_revert(skill, project, home, config, job):
    job("apply_plan", plan_file(home, item(*RINSE)), "--yes", "--commit")
    git(project, "revert", "--no-edit", "HEAD")

    assert "undone" in job("verdicts").out
    assert (config / "skills/improvement_memory.json").read_text().count("The user undid this") == 1


def test_an_undo_reads_only_the_changes_to_its_own_files(project, job):
    """Or it would get slower with every change ever made. Reading a change records that it was taken out."""
    other = make_skill(project, name="tea")
    taken_out = apply(other, item(*RINSE))
    write(other, SKILL)

    assert job("undo", apply(make_skill(project), item(*RINSE)).id, "--yes").code == 0

    with store.connect() as db:
        assert ledger.get(db, taken_out.id).undone == ""
        assert ledger.load(db, "tea")[0].undone


def test_one_skills_changes_are_read_as_among_all_of_them(project, job):
    notes, wanted = write(project / "notes.md", "one\n"), item("one", "two", path="../../../notes.md")
    first = apply(make_skill(project), wanted, root=project)
    job("undo", first.id, "--yes")
    apply(make_skill(project, name="tea"), wanted, root=project)

    with store.connect() as db:
        assert [bool(change.undone) for change in ledger.load(db, "jam")] == [True]
    assert ("undone already" in job("undo", first.id, "--yes").out, notes.read_text()) == (True, "two\n")
