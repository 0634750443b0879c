"""Calls as a program written against 0.1.0 makes them, where the library has since changed shape."""

import sys

import pytest

from abstract import git, store
from abstract.improve import from_text, ranking, subjects, verdicts
from abstract.retro import evidence
from abstract.runs import diagnosis, history, judge, transcripts
from abstract.runs.records import Call, Trace
from abstract.skill import discovery
from support.repos import commit_all, write
from support.sessions import Session, stored_runs

TEXT = "Run `git log --no-merge`.\n"
ERROR = "Exit code 128\nfatal: unrecognized argument: --no-merge"


def test_an_old_path_gives_the_very_module_and_an_unknown_one_still_fails():
    assert history is sys.modules["abstract.runs.stored.history"]
    with pytest.raises(ImportError):
        from abstract.runs import nonesuch  # noqa: F401
    with pytest.raises(AttributeError):
        _ = ranking.nonesuch


def test_a_trace_made_by_hand_is_judged():
    call = Call("Bash", {"command": "git log --no-merge"}, "error", ERROR)

    (mark,) = judge.judge(Trace("log", "skill", "typed", TEXT, "", "", "", "", [call], [], "", "finished")).marks

    assert (mark.kind, mark.context) == ("broken-command", "--no-merge")


def test_a_transcript_leads_to_a_fault_and_a_ranking(config, project):
    file = write(project / ".claude/skills/log/SKILL.md", f"---\ndescription: Lists commits.\n---\n{TEXT}")
    session = Session(config, project).typed("log", TEXT, base=file.parent).bash("git log --no-merge", ERROR, True)
    edit = evidence.Edit("e1", "log", str(file), "a.md", 1, 1, "unclassified", "", "2030", "")

    (fault,) = diagnosis.faults(stored_runs(), file)
    with store.connect() as db:
        found, decided = ranking.survey(db, ranking.Query(days=0), [edit]), verdicts.decide(db)

    assert [trace.skill for trace in transcripts.traces(session.path)] == ["log"]
    assert (fault.file, fault.line, fault.fix) == (file, 4, "")
    assert {"broken_command", "user_edit"} <= {each.type for each in (*found.opportunities, *found.deferred)}
    assert decided == []


def test_a_subject_without_runs_is_unused(config, project):
    write(project / ".claude/skills/log/SKILL.md", f"---\ndescription: Lists commits.\n---\n{TEXT}")

    (subject,) = subjects.gather(discovery.installed(project), [])

    assert [(each.skill, each.type) for each in from_text.of_disuse(subject)] == [("log", "never_used")]


def test_git_can_be_started_ahead(project):
    commit_all(project, "First")

    assert (git.start(project, "log", "--format=%s")().text, git.find_root(project / "a")) == ("First", project)
