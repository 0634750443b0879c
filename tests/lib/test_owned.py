import os

import pytest

from abstract import owned
from abstract.errors import AbstractError
from support.plans import make_skill
from support.repos import write

TALLY = owned.Output("an earlier tally", lambda text: text.startswith("# Tally"))
COUNT = owned.Output("a count", lambda text: text.strip().isdigit(), disposable=True)


@pytest.fixture
def backups(config):
    return lambda: sorted(path.read_text() for path in config.glob("abstract/backups/*"))


@pytest.mark.parametrize("resave", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")])
def test_our_own_file_is_replaced_in_silence(project, backups, capsys, resave):
    path = project / "tally.md"
    owned.write(path, "# Tally\n1\n", TALLY)
    path.write_bytes(resave(path.read_bytes()))

    owned.write(path, "# Tally\n2\n", TALLY)

    assert (path.read_text(), backups(), capsys.readouterr().err) == ("# Tally\n2\n", [], "")


def test_each_edit_is_backed_up_with_a_notice(project, backups, capsys):
    path = project / "tally.md"
    for note in ("mine", "mine too"):
        owned.write(path, "# Tally\n", TALLY)
        path.write_text(f"# Tally\n{note}\n")

    assert owned.remove(path, TALLY)

    assert (path.exists(), backups()) == (False, ["# Tally\nmine\n", "# Tally\nmine too\n"])
    assert capsys.readouterr().err.count("tally.md has been changed since abstract wrote it, so it is kept as") == 2


def test_a_file_of_our_shape_that_we_have_no_record_of_is_backed_up(project, backups):
    (project / "tally.md").write_text("# Tally\nfrom elsewhere\n")

    owned.write(project / "tally.md", "# Tally\n", TALLY)

    assert backups() == ["# Tally\nfrom elsewhere\n"]


@pytest.mark.parametrize("kind", [TALLY, COUNT])
@pytest.mark.parametrize("name", ["notes.md", "link", "dangling", "was-ours", "folder", "pipe", "skill/SKILL.md"])
def test_somebody_elses_file_is_left_alone(project, kind, name):
    owned.write(project / "was-ours", "# Tally\n", TALLY)
    for each in ("notes.md", "was-ours"):
        (project / each).write_text("My notes\n")
    (project / "link").symlink_to("notes.md")
    (project / "dangling").symlink_to("nowhere.md")
    for each in ("folder", "skill"):
        (project / each).mkdir()
    (project / "skill/SKILL.md").touch()
    os.mkfifo(project / "pipe")
    before = os.lstat(project / name)

    with pytest.raises(AbstractError, match=f"exists and is not {kind.name}, so it is left as it is"):
        owned.write(project / name, "3\n", kind)

    assert not owned.remove(project / name, kind)
    assert os.path.samestat(before, os.lstat(project / name))


def test_a_place_that_is_taken_over_is_backed_up(project, backups, capsys):
    (project / "tally.md").write_text("Another tool's\n")

    owned.write(project / "tally.md", "# Tally\n", TALLY, take_over=True)

    assert backups() == ["Another tool's\n"]
    assert "was not written by abstract" in capsys.readouterr().err


@pytest.mark.parametrize("earlier", ["", "12\r\n"])
def test_a_disposable_file_needs_no_state(project, config, earlier):
    (project / "count").write_text(earlier)

    owned.write(project / "count", "3\n", COUNT)

    assert ((project / "count").read_text(), os.listdir(config)) == ("3\n", [])


def test_only_a_folder_of_our_own_is_made_to_ignore_itself(project):
    (project / "theirs").mkdir()
    (project / "theirs/notes.md").touch()

    assert [owned.make_ignored(project / name) for name in ("ours", "ours", "theirs")] == [True, True, False]
    assert [path.parent.name for path in project.glob("*/.gitignore")] == ["ours"]


@pytest.mark.parametrize(
    "command", [("report", "--out"), ("export_data", "--out"), ("review", ".", "--write-baseline")], ids=lambda c: c[0]
)
def test_a_job_backs_up_an_output_that_was_edited_and_refuses_any_other_file(project, job, backups, command):
    make_skill(project)
    out, mine = project / "out.json", write(project / "mine.json", '{"mine": true}')
    job(*command, out)
    assert ("kept as" in job(*command, out).err, backups()) == (False, [])
    edited = write(out, out.read_text() + " \n").read_text()

    assert ("kept as" in job(*command, out).err, backups()) == (True, [edited])
    assert (job(*command, mine).code, mine.read_text()) == (2, '{"mine": true}')


def test_a_review_plan_that_the_user_worked_on_is_backed_up(project, job, backups):
    make_skill(project)
    job("review", ".", "--out", "out")
    plan = project / "out/improvement-plan-jam.md"
    edited = write(plan, plan.read_text() + "My exact edit.\n").read_text()

    assert ("kept as" in job("review", ".", "--out", "out").err, backups()) == (True, [edited])
