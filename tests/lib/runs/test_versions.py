import os
import random
import shutil

import pytest

from abstract import store
from abstract.runs import faults, versions
from abstract.runs.stored import history
from abstract.skill import substitution
from support import FIXTURES
from support.repos import write
from support.sessions import Session, install_recorded, stored_runs

HEADER = "---\ndescription: Deploys.\n---\n\n"


@pytest.fixture
def session(config, project):
    return Session(config, project)


@pytest.fixture
def skill(project):
    return project / ".claude/skills/deploy/SKILL.md"


def seen():
    return [run.version for run in stored_runs()]


@pytest.mark.parametrize(
    ("scenario", "name", "file"),
    [
        ("typed-commands", "beta", "skills/beta/SKILL.md"),
        ("subagent-background", "beta", "skills/beta/SKILL.md"),
        ("subagent-background", "alpha", "skills/alpha/SKILL.md"),
        ("subagent-background", "preload", "agents/preload.md"),
        ("subagent-foreground", "worker", "agents/worker.md"),
        ("old-2.1.112", "alpha", "skills/alpha/SKILL.md"),
        ("forked-skill", "forked", "skills/forked/SKILL.md"),
        ("typed-commands", "improve-skills", "commands/improve-skills.md"),
        ("tui-background-fork", "improve-yourself", "commands/improve-yourself.md"),
    ],
)
def test_a_recorded_run_has_its_files_version_although_the_file_is_gone(scenario, name, file, config):
    install_recorded(config, scenario)

    found = {run.version for run in stored_runs() if run.skill == f"abstract:{name}"}

    assert found == {versions.of_file(FIXTURES / "plugin" / file)}


def test_an_edit_between_recorded_runs_is_a_new_version(config):
    install_recorded(config, "tui-mid-turn-message")
    named, _, live, live_edited, named_edited, named_again = seen()

    assert (named != named_edited, live != live_edited, named_edited == named_again) == (True, True, True)


@pytest.mark.parametrize("file_exists", [True, False])
def test_arguments_never_split_a_version_and_an_edit_always_does(file_exists, session, skill):
    chance = random.Random(5)
    words = ["a", "the", "prod", "staging", "1", "--dry-run", "x.py", "(", "$1", "é", "Deploy"]
    template = "Deploy the $ARGUMENTS build.\n1. Use staging, not prod: `run $0 x.py`\n"
    if file_exists:
        write(skill, HEADER + template)
    for text in (template, template + "Then stop.\n"):
        for _ in range(25):
            given = chance.sample(words, chance.randrange(4))
            filled = text.replace("$0", "".join(given[:1])).replace("$ARGUMENTS", " ".join(given))
            session.typed(text=filled, arguments=" ".join(given), base=skill.parent).say()

    found = seen()

    assert [len(set(part)) for part in (found[:25], found[25:], found)] == [1, 1, 2]
    assert not file_exists or found[0] == versions.of_file(skill)


def test_an_edit_to_words_that_are_also_arguments_is_a_new_version(session):
    session.typed(text="Do not push. Task: do not wait", arguments="do not wait").say()
    session.typed(text="Do  push. Task: why not", arguments="why not").say()

    assert len(set(seen())) == 2


def test_the_install_path_is_no_part_of_a_version(session):
    for root in ("/a/.claude/plugins/cache/m/kit/1.0.0", "/home/b c/kit", "C:\\u\\kit"):
        slash = "\\" if "\\" in root else "/"
        session.typed("kit:go", f"Run {root}/go.py", base=f"{root}{slash}skills{slash}go").say()
    for root in ("/a/.claude/plugins/cache/m/kit/1.0.0", "/b/plugins/cache/m/kit/2.0.0", "/src/kit"):
        session.typed("kit:go", f"Run {root}/go.py", base=None).say()
    session.typed("kit:go", "Run /src/kit/bin/go.py", base=None).say()

    *same, moved = seen()

    assert len(set(same)) == 1
    assert moved not in same


def test_inline_shell_output_is_no_part_of_a_version_even_after_the_file_has_changed(session, project):
    command = write(project / ".claude/commands/ship.md", "Status: !`git status`\n\nShip it.\n")
    before = versions.of_file(command)
    session.typed("ship", "Status: clean\n\nShip it.\n", base=None).say()
    assert seen() == [before]

    session.typed("ship", "Status: M a\nM b\n\nShip it.\n", base=None).say()
    write(command, "Status: !`git status`\n\nShip it now.\n")
    session.typed("ship", "Status: clean\n\nShip it now.\n", base=None).say()

    assert seen() == [before, before, versions.of_file(command)]


def test_earlier_runs_take_the_files_version_once_it_is_seen(config, project, skill):
    Session(config, project).typed(text="At 1: go", base=skill.parent).say()
    stored_runs()
    write(skill, "At !`date`: go")
    Session(config, project).typed(text="At 2: go", base=skill.parent).say()

    assert seen() == [versions.of_file(skill)] * 2


def test_named_arguments_are_left_out_too(session, skill):
    write(skill, "---\narguments: [issue, branch]\n---\nFix $issue on $branch.\n")
    session.typed(text="Fix 12 on main.\n", arguments="12 main", base=skill.parent).say()

    assert seen() == [versions.of_file(skill)]


@pytest.mark.parametrize("saved", [lambda t: t.replace("\n", "\r\n").encode(), lambda t: t.encode("utf-16")])
def test_how_a_file_was_saved_is_no_part_of_its_version(saved, tmp_path):
    text = HEADER + "One.\nTwo.\n"

    assert versions.of_file(write(tmp_path / "a.md", saved(text))) == versions.of_file(write(tmp_path / "b.md", text))


@pytest.mark.parametrize(("modified", "known"), [(10**9, True), (2 * 10**9, False)])
def test_a_run_with_no_recorded_text_takes_the_version_of_a_file_older_than_it(modified, known, session, project):
    command = write(project / ".claude/commands/ship.md", "!`false`")
    os.utime(command, (modified, modified))
    session.user("go").ask("Skill", skill="ship").result('Shell command failed for pattern "!`false`"', error=True)

    assert [(run.kind, run.version) for run in stored_runs()] == [("command", versions.of_file(command) * known)]


@pytest.mark.parametrize("personal", [False, True])
@pytest.mark.parametrize(("modified", "lines"), [(10**9, [6]), (2 * 10**9, [])])
def test_an_agent_with_no_recorded_text_is_judged_by_a_file_older_than_it(
    modified, lines, personal, session, project, config
):
    folder = config if personal else project / ".claude"
    agent = write(folder / "agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\n\nRun `tab --fast`.\n")
    os.utime(agent, (modified, modified))
    session.user("go").agent("a1", "helper").user("help").bash("tab --fast", "unknown flag: --fast", error=True).say()

    assert [fault.line for fault in faults.find(stored_runs(), agent)] == lines


def test_the_text_outlives_its_file_and_its_transcript(session, skill, config):
    write(skill, HEADER + "Deploy $ARGUMENTS.\n")
    session.typed(text="Deploy prod.\n", arguments="prod", base=skill.parent).say()
    (version,) = seen()
    shutil.rmtree(skill.parent)
    shutil.rmtree(config / "projects")

    with store.connect() as db:
        assert (seen(), history.recorded_text(db, version).strip()) == ([version], "Deploy $ARGUMENTS.")
        assert history.recorded_text(db, "unknown") == ""


@pytest.mark.parametrize(
    "declared",
    [
        " [issue, base-branch]",
        " issue base-branch",
        "\n- issue # its id\n- base-branch",
        " [\n  issue,\n  base-branch]",
    ],
)
def test_named_arguments_are_found_in_each_spelling(declared):
    assert substitution.argument_names(f"name: fix\narguments:{declared}\nmodel: any") == ["issue", "base-branch"]
