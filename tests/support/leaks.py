"""Put texts wherever a session can hold them, run the jobs that write, and gather every file that results."""

from datetime import timedelta

from abstract import clock
from support import sessions_at_work
from support.ranked import BODY, skill
from support.repos import commit_all, write
from support.sessions import Session, stored_bytes


def after_runs(texts, config, project, job):
    """Each text is a run's request, its error, and the person's next words."""
    file = skill(project)
    for text in texts:
        session = Session(config, project, start=clock.now() - timedelta(hours=1))
        session.typed("ship", BODY, arguments=f"version 2 {text}", base=file.parent)
        session.bash(
            "make release --jobz 4 VERSION=2", f"Exit code 2\nmake: unrecognized option '--jobz'\n{text}", True
        )
        session.say(text).user(f"no, that is wrong: {text}")
    out = config / "out"
    out.mkdir()
    for arguments in (
        ["evaluate_skill", "ship", "--rating", 1, "--friction", texts[0]],
        ["improve_skills"],
        ["aggregate_logs"],
        ["report", "--out", out / "report.html"],
        ["export_data", "--include-text", "--out", out / "bundle.jsonl"],
        ["export_evals", "ship", "--out", out / "evals", "--yes"],
    ):
        done = job(*arguments)
        assert done.code in (0, 1), done.err
    return stored_bytes(config)


def after_deliveries(texts, config, project, job, command="true"):
    """Each text is in a file that a skill delivers and the user then edits."""
    sessions_at_work.skill(project, "alpha")
    commit_all(project)
    session = sessions_at_work.Session(project).prompt().load("alpha")
    session.bash(command, does="true")
    for number, text in enumerate(texts):
        session.write(f"notes-{number}.txt", f"hello\n{text}\n")
    session.stop()
    sessions_at_work.tick()
    for number, text in enumerate(texts):
        write(project / f"notes-{number}.txt", f"welcome\n{text}\n")
    sessions_at_work.tick()
    assert job("retrospect", "--json").json["hunks"]
    return stored_bytes(config) + stored_bytes(project / ".context")
