"""The user's edits reach the ranking with no retrospective."""

import pytest

from abstract.retro import same_edit
from support.repos import write
from support.sessions_at_work import Session, user_edits

FOOTER = "Made with care by the notes robot"


@pytest.fixture
def ranked(job):
    def run():
        found = job("improve_skills", "--json", "--dry-run").json
        return [each for each in found["opportunities"] + found["deferred"] if each["type"] == "user_edit"]

    return run


def deliver_three(repo, hooks=True):
    for name in "abc":
        Session(repo, hooks).prompt().load("alpha").write(f"{name}.md", f"About {name * 3}\n\n{FOOTER}\n").stop()


@pytest.mark.parametrize("hooks", [True, False])
def test_one_line_deleted_from_three_deliveries_is_one_entry_at_the_skills_line(repo, ranked, hooks):
    write(repo / ".claude/skills/alpha/SKILL.md", f"---\ndescription: Notes.\n---\nEnd with: {FOOTER}\n")
    deliver_three(repo, hooks)
    assert ranked() == []
    for name in "abc":
        user_edits(repo / f"{name}.md", f"{FOOTER}\n", "")

    (entry,) = ranked()

    assert (entry["skill"], entry["frequency"], entry["action"]) == ("alpha", 3, "act")
    assert [(each["summary"], each["line"]) for each in entry["evidence"]] == [
        (f'The person removed "{FOOTER}" after 3 runs, in a.md, b.md, c.md', 4)
    ]
    assert not (repo / ".context").exists()


def test_three_unrelated_edits_are_anecdotes_and_one_taken_back_is_gone(repo, ranked):
    deliver_three(repo)
    for name, word in zip("abc", ("apples", "boats", "clocks")):
        user_edits(repo / f"{name}.md", f"About {name * 3}", word)
    assert [(each["frequency"], len(each["evidence"])) for each in ranked()] == [(1, 3)]

    user_edits(repo / "a.md", "apples", "About aaa")
    assert [len(each["evidence"]) for each in ranked()] == [2]


def test_no_transcript_is_read_again_while_nothing_has_changed(repo, ranked, monkeypatch):
    deliver_three(repo)
    user_edits(repo / "a.md", FOOTER, "Mine")
    first = ranked()
    monkeypatch.setattr("abstract.hosts.registry.read", None)
    assert ranked() == first


def test_a_run_of_our_own_starts_no_new_search(repo, ranked, job, monkeypatch):
    deliver_three(repo)
    user_edits(repo / "a.md", FOOTER, "Mine")
    first = ranked()
    Session(repo).typed("abstract:improve-skills").bash("true").stop()
    assert "abstract:improve-skills" in job("runs").out
    monkeypatch.setattr("abstract.hosts.registry.read", None)
    assert ranked() == first


def test_what_was_forgotten_is_not_found_again(repo, ranked, job):
    deliver_three(repo)
    user_edits(repo / "a.md", FOOTER, "Mine")
    job("forget", "--yes")
    Session(repo).prompt().load("beta").write("d.md", "New\n").stop()
    assert ranked() == []


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("-The colour is red\n+The color is red", "-Pick a colour\n+Pick a color", True),
        ("-Generated on 2030-01-02", "-Generated on 2031-11-12", True),
        ("-Best regards\n+Cheers", "-Best regards\n+Thanks, Sam", True),
        ("+See also the index", "-See also the index", False),
        ("-limit = 3\n+limit = 4", "-limit = 7\n+limit = 9", False),
        ("-a = f()\n-b = g()\n-return None", "-c = h()\n-d = i()\n-return None", False),
    ],
)
def test_which_edits_are_the_same(one, other, same):
    first, second = ({trait.key for trait in same_edit.traits(rows.split("\n"))} for rows in (one, other))
    assert bool(first & second) == same


@pytest.mark.parametrize("hooks", [True, False])
def test_an_edit_counts_although_the_next_run_wrote_the_file_again(repo, ranked, hooks):
    for week in ("one", "two", "three"):
        Session(repo, hooks).prompt().load("alpha").write("notes.md", f"Week {week}\n\n{FOOTER}\n").stop()
        user_edits(repo / "notes.md", f"{FOOTER}\n", "")
    assert [(each["frequency"], len(each["evidence"])) for each in ranked()] == [(3, 1)]
