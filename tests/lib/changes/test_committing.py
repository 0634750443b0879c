import os
import shlex

import pytest

from abstract.changes import applier, undo
from abstract.plan.model import Plan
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


def test_a_refused_commit_says_that_the_change_is_written(skill, project, home, job):
    git_hook(project, "exit 1")

    result = job("apply_plan", plan_file(home, item(*RINSE)), "--yes", "--commit")

    assert result.code == 1
    assert "Commit: none, as git could not make it. The change is written" in result.out


def test_the_undo_of_a_committed_change_is_offered_with_a_commit(skill, job):
    change = apply(skill, item(*RINSE), commit=True)

    assert job("undo", "last").out.endswith(f"{change.id} --yes --commit\n")


def test_the_message_carries_the_evidence_without_secrets(skill, project):
    wanted = item(*RINSE, title="Rinse first", evidence=("2 runs failed with ghp_" + "a1B2" * 9,))
    context = {"Target": str(skill), "Issue": "broken-command", "Priority": "7.5", "Expected impact": "fewer errors"}

    change = applier.apply(applier.prepare(Plan("jam", (wanted,), context=context), skill, bump="patch"), commit=True)

    assert git(project, "log", "-1", "--format=%H%n%B") == (
        f"{change.commit}\nimprove(project): jam - Rinse first\n\n"
        "- Issue: broken-command\n- Fix: Rinse first\n- Priority: 7.5\n- Version: none -> 0.1.0\n\n"
        "Evidence:\n- 2 runs failed with [redacted]\n\nExpected impact: fewer errors\n\n"
        f"Abstract-Change: {change.id}"
    )


@pytest.mark.parametrize(("stage", "status"), [(False, " M"), (True, "M ")])
def test_other_work_stays_as_it_was_even_in_the_same_file(skill, project, stage, status):
    write(project / "staged.txt", "x")
    edit(skill, *STORE)
    git(project, "add", "staged.txt", *[SKILL_PATH] * stage)
    write(project / "untracked.txt", "x")

    apply(skill, item(*RINSE), item("", "#!/bin/sh", path="scripts/a b.sh"), commit=True)

    assert git(project, "show", f"HEAD:{SKILL_PATH}") + "\n" == SKILL.replace(*RINSE)
    assert git(project, "status", "--short").splitlines() == [
        f"{status} {SKILL_PATH}",
        "A  staged.txt",
        "?? untracked.txt",
    ]
    assert git(project, "ls-tree", "HEAD", ".claude/skills/jam/scripts/a b.sh").startswith("100755")
    assert skill.read_text() == SKILL.replace(*RINSE).replace(*STORE)


def test_a_change_on_top_of_uncommitted_lines_is_not_committed(skill, capsys):
    edit(skill, *RINSE)

    assert apply(skill, item(RINSE[1], "1. Scald the jar."), commit=True).commit == ""
    assert "lines that you have not committed" in capsys.readouterr().err


def test_a_hook_can_refuse_and_its_patterns_work(skill, project, job, home):
    git_hook(
        project, "git diff --cached --name-only -- '*.md' | grep -q . && echo 'no Markdown today' && exit 1; exit 0"
    )

    result = job("apply_plan", plan_file(home, item(*RINSE)), "--yes", "--commit", "--json")

    assert (result.code, result.json["commit"]) == (1, None)
    assert "no Markdown today" in result.err
    assert git(project, "status", "--short") == f" M {SKILL_PATH}"


def test_a_hook_that_reformats_leaves_a_clean_tree(skill, project):
    git_hook(project, f"echo Formatted. >> {SKILL_PATH}; git add {SKILL_PATH}")

    assert apply(skill, item(*RINSE), commit=True).commit
    assert git(project, "status", "--short") == ""


def test_line_ending_conversion_is_respected(project):
    write(project / ".gitattributes", "*.md text eol=crlf\n")
    skill = make_skill(project, SKILL.replace("\n", "\r\n"))
    commit_all(project)

    apply(skill, item(*RINSE), commit=True)

    assert git(project, "show", "--numstat", "--format=") == f"1\t1\t{SKILL_PATH}"
    assert git(project, "status", "--short") == ""


@pytest.mark.parametrize(
    ("file", "text", "why"), [(".gitignore", "new.md", "ignores"), (".git/MERGE_HEAD", "", "merge")]
)
def test_what_git_should_not_take_is_left_uncommitted(skill, project, capsys, file, text, why):
    write(project / file, text)

    assert apply(skill, item("", "x", path="new.md"), commit=True).commit == ""
    assert why in capsys.readouterr().err


def test_a_first_commit_and_no_repository_both_work(project, job, home):
    skill = make_skill(project)
    assert job("apply_plan", plan_file(home, item(*STORE)), "--yes", "--commit").code == 0

    git(project, "init", "-q")
    assert apply(skill, item(*RINSE), commit=True).commit == git(project, "rev-parse", "HEAD")


def test_an_undo_can_be_committed(skill, project):
    change = apply(skill, item(*RINSE), item("", "x", path="references/a.md"), commit=True)

    assert undo.revert(change.id, commit=True).commit
    assert git(project, "diff", "HEAD~2") == git(project, "status", "--short") == ""


@pytest.mark.parametrize("own_work", [False, True])
def test_what_a_hook_stages_is_not_reverted_by_the_next_commit(skill, project, own_work):
    write(project / "stamp.txt", "0\n")
    write(project / "old.txt", "0\n")
    commit_all(project)
    git_hook(project, "echo 1 > stamp.txt; echo 1 > new.txt; git add stamp.txt new.txt; git rm -q old.txt")
    if own_work:
        edit(skill, *STORE)

    assert apply(skill, item(*RINSE), commit=True).commit
    assert git(project, "status", "--short") == (f" M {SKILL_PATH}" if own_work else "")


@pytest.mark.parametrize("signal", ["INT", "TERM"])
@pytest.mark.parametrize(
    ("stage", "status"), [("post-commit", ""), ("pre-commit", f" M {SKILL_PATH}\n?? .claude/skills/jam/a.md")]
)
def test_an_interrupt_in_a_hook_leaves_git_whole_and_names_the_change(skill, project, home, stage, status, signal):
    git_hook(project, f"kill -{signal} 0", stage)
    plan = plan_file(home, item(*RINSE), item("", "x", path="a.md"))

    result = run_apart("apply_plan", plan, "--yes", "--commit")

    assert (result.returncode, result.stdout.count("\nChange: ")) == (130, 1)
    assert git(project, "status", "--short") == status


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("checkout -q --detach", "HEAD is detached"),
        ("-c sequence.editor=sed\\ -i.bak\\ s/^pick/edit/ rebase -i --root", "middle of a rebase"),
        ("bisect start", "middle of a bisection"),
    ],
)
def test_no_commit_is_made_where_it_would_be_lost(skill, project, home, job, command, why):
    git(project, *shlex.split(command))
    head = git(project, "rev-parse", "HEAD")

    result = job("apply_plan", plan_file(home, item(*RINSE)), "--yes", "--commit")

    assert (result.code, why in result.err, git(project, "rev-parse", "HEAD")) == (1, True, head)


def test_the_way_out_of_a_rebase_that_is_given_works(skill, project, home, job):
    git(project, "-c", "sequence.editor=sed -i.bak s/^pick/edit/", "rebase", "-i", "--root")
    apply_it = ("apply_plan", plan_file(home, item(*RINSE)), "--yes", "--commit")

    result = job(*apply_it)

    assert "with `undo`), finish the rebase, and make it again" in result.err
    assert job("undo", result.out.partition("\nChange: ")[2].split()[0], "--yes").code == 0
    git(project, "rebase", "--continue")
    assert (job(*apply_it).code, git(project, "status", "--short")) == (0, "")


def test_the_other_files_are_not_read_again(skill, project):
    """A clean filter runs whenever git reads a file, which is what made a large repository slow."""
    os.utime(write(project / "big.dat", "x"), (1, 1))
    write(project / ".gitattributes", "*.dat filter=spy\n")
    commit_all(project)
    git(project, "config", "filter.spy.clean", "touch .git/read; cat")

    assert apply(skill, item(*RINSE), commit=True).commit
    edit(skill, *STORE)
    assert apply(skill, item("2. Boil", "2. Stew"), commit=True).commit

    assert not (project / ".git/read").exists()


def test_a_name_with_wildcards_commits_only_itself(skill, project):
    write(skill.with_name("a.md"), "one\n")
    commit_all(project)
    write(skill.with_name("a.md"), "mine\n")

    apply(skill, item("", "x", path="[a].md"), commit=True)

    assert git(project, "status", "--short") == " M .claude/skills/jam/a.md"
