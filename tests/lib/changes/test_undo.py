import shutil
from pathlib import Path

import pytest

from abstract import schemas, store
from abstract.changes import ledger, undo
from abstract.errors import AbstractError, Refused
from support.plans import RINSE, SKILL, STORE, apply, edit, item, make_skill
from support.repos import snapshot, write

LINK = item(RINSE[0], "1. See [jars](references/jars.md).")
JARS = item("", "# Jars", path="references/jars.md")


def test_every_byte_and_folder_comes_back(project, job):
    skill = make_skill(project)
    original = snapshot(project)
    change = apply(skill, LINK, JARS, bump="patch")
    changed = snapshot(project)

    assert "-# Jars" in job("undo", change.id[:4]).out
    assert snapshot(project) == changed
    result = job("undo", change.id, "--yes", "--json")

    assert (result.code, schemas.problems("undo", result.json)) == (0, [])
    assert (snapshot(project), list(skill.parent.iterdir())) == (original, [skill])
    assert "undone already" in job("undo", change.id, "--yes").out


def test_an_earlier_change_comes_out_from_under_a_later_one(project, job):
    skill = make_skill(project)
    first = apply(skill, item("preserve fruit", "keep fruit"), item(*RINSE), bump="patch")
    second = apply(skill, item(*STORE), bump="patch")

    assert undo.revert(first.id).left == []

    assert skill.read_text() == SKILL.replace(*STORE).replace("---\n\n", "metadata:\n  version: 0.1.1\n---\n\n")
    listed = job("undo", "--json").json
    assert [(row["id"], row["state"]) for row in listed["changes"]] == [(second.id, "applied"), (first.id, "undone")]
    assert schemas.problems("undo", listed) == []


def test_the_users_edits_win_and_the_rest_is_undone(project, job):
    skill = make_skill(project)
    apply(skill, item(*RINSE), item(*STORE))
    edit(skill, "a year", "two years")
    edit(skill, "2. Boil", "Dry it.\n2. Boil")

    result = job("undo", "--yes")

    assert (result.code, "SKILL.md:17 has been edited since" in result.out) == (1, True)
    assert skill.read_text() == SKILL.replace(*STORE).replace("a year", "two years").replace("2. B", "Dry it.\n2. B")


def test_a_change_that_cannot_be_undone_at_all_stays_in_force(project):
    skill = make_skill(project)
    change = apply(skill, item(*STORE))
    edit(skill, "a year", "two years")

    assert undo.revert(change.id).change.undone == ""


@pytest.mark.parametrize(
    ("items", "file", "old", "new", "why"),
    [
        ((LINK, JARS), "references/jars.md", "Jars", "My jars", "edited since"),
        ((LINK, JARS), "SKILL.md", "1. See", "1. First see", "still refers"),
        ((JARS,), "SKILL.md", "# Jam", "# Jam\nSee references/jars.md", "still refers"),
    ],
)
def test_a_created_file_stays_if_the_user_has_come_to_rely_on_it(project, items, file, old, new, why):
    skill = make_skill(project)
    change = apply(skill, *items)
    edit(skill.parent / file, old, new)

    assert why in undo.revert(change.id).left[-1]
    assert (skill.parent / "references/jars.md").exists()


def test_undo_survives_a_change_of_line_endings(project):
    skill = make_skill(project)
    change = apply(skill, item(*RINSE))
    edit(skill, "\n", "\r\n")

    undo.revert(change.id)

    assert skill.read_bytes() == SKILL.replace("\n", "\r\n").encode()


def test_without_a_backup_nothing_is_guessed(project):
    change = apply(make_skill(project), item(*RINSE))
    shutil.rmtree(Path(change.backup, "before"))
    with store.connect() as db:
        ledger.save(db, ledger.Change("theirs", "jam", "", change.applied, origin="team"))

    with pytest.raises(AbstractError, match="missing or damaged"):
        undo.revert(change.id)
    with pytest.raises(Refused, match="teammate"):
        undo.revert("theirs")


def test_a_created_file_goes_even_if_git_converted_its_line_endings(project):
    skill = make_skill(project)
    change = apply(skill, JARS)
    edit(skill.parent / "references/jars.md", "\n", "\r\n")

    assert undo.revert(change.id).left == []
    assert list(skill.parent.iterdir()) == [skill]


@pytest.mark.parametrize(
    ("name", "before", "after", "mine"),
    [
        ("jars.py", "x = 1\nf()\nz = 3\n", "x = (1,\nf()\n, 3)\n", ("3)", "4)")),
        ("jars.json", '{"a": 1,\n"b": 2\n}\n', '{"a": [{"z": 0,\n"b": 2\n}]}\n', ("}]}", "} ]}")),
        ("jars.md", "one\ntwo\nthree\n", "one\n```sh\ntwo\n```\nthree\n", ("```sh", "```bash")),
    ],
)
def test_a_partial_undo_never_breaks_a_file(project, name, before, after, mine):
    skill = make_skill(project)
    file = write(skill.with_name(name), before)
    change = apply(skill, item(before.strip(), after.strip(), path=name))
    edit(file, *mine)

    reversal = undo.revert(change.id)

    assert reversal.left == [f"{name} has been edited since, and a partial undo would break its syntax"]
    assert (file.read_text(), reversal.change.undone) == (after.replace(*mine), "")
