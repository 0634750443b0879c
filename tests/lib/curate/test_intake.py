import json
import random

from abstract import store
from abstract.curate import overview
from abstract.hosts import registry
from abstract.session import Call, Prompt, SkillLoaded
from support import FIXTURES
from support.curating import SKILL, WORDINGS, asked, session, weekly_report
from support.repos import write
from support.sessions import stored_bytes

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def outline(path, detail):
    events = (event for thread in registry.read(str(path), detail).threads for event in thread.events)
    return [
        (
            each.action,
            each.status,
            each.subject * (each.action in ("shell", "read")),
            each.output * (each.status == "error"),
        )
        if isinstance(each, Call)
        else each
        for each in events
        if isinstance(each, (Call, Prompt, SkillLoaded))
    ]


def test_skimming_gives_the_prompts_loads_and_calls_of_a_full_reading(config, project):
    chance, made = random.Random(18), session(config, project, 1)
    odd = ['echo "a\\"b"\nls', '{"type":"tool_use","is_error":true}', "日本語 \\", ""]
    moves = [
        lambda: made.user(chance.choice(odd) + " go"),
        lambda: made.say(chance.choice(odd)),
        lambda: made.bash(chance.choice(odd), chance.choice(odd), error=chance.random() < 0.3),
        lambda: (
            made.ask("Read", call="a", file_path="x").ask("Grep", call="b").result(call="b").result("no", True, "a")
        ),
        lambda: made.reply({"name": "Bash", "input": {"command": "pwd"}, "id": "call", "type": "tool_use"}).result(),
        made.typed,
        made.invoked,
    ]
    for _ in range(300):
        chance.choice(moves)()
    recorded = list(FIXTURES.glob("transcripts/*/projects/*/*.jsonl"))

    assert len(recorded) > 5
    for path in (made.path, *recorded):
        assert outline(path, "requests") == outline(path, "all"), path


def test_secrets_and_length_stay_out_of_the_store(config, project, job):
    for day, wording in enumerate(WORDINGS):
        steps = (f"stockctl export --token {SECRET}", "reportgen render")
        asked(config, project, day + 1, f"{wording}. The key is {SECRET}.", steps)
    asked(config, project, 1, "word " * 1000 + "the very end")

    result = job("curate", "--json")

    assert len(result.json["new_skills"]) == 1
    assert [
        text for text in (SECRET, "the very end") if text in result.out or text.encode() in stored_bytes(config)
    ] == []


def test_an_opt_out_keeps_requests_out(config, project, found):
    write(project / ".abstract/settings.json", json.dumps({"collect": False}))
    weekly_report(config, project)

    assert found()["sessions"] == 0
    assert b"discontinued" not in stored_bytes(config)


def test_a_session_that_moves_into_an_opted_out_folder_stays_out(config, project, home, found):
    write(home / "private/.abstract/settings.json", json.dumps({"collect": False}))
    moving = weekly_report(config, project)[0]
    moving.common["cwd"] = str(home / "private")
    moving.user("now total the marmalade invoices").bash("tally invoices").say()

    assert found()["sessions"] == 2
    assert b"marmalade" not in stored_bytes(config)


def test_forget_takes_requests_and_drafts_for_good(config, project, job, found, draft):
    sessions = weekly_report(config, project)
    draft(SKILL, "skill", found()["new_skills"][0]["id"])

    assert job("forget", project, "--yes").code == 0
    for each in sessions:
        each.say("Something more, so that it is read again.")

    assert found()["new_skills"] == []
    assert b"discontinued" not in stored_bytes(config)


def test_requests_stay_out_of_a_bundle(config, project, job, found, draft, apply, tmp_path):
    weekly_report(config, project)
    session(config, project, 1).typed().say()
    apply(draft(SKILL, "skill", found()["new_skills"][0]["id"]))

    assert job("export_data", "--out", tmp_path / "bundle.json").code == 0
    assert "stock" not in (tmp_path / "bundle.json").read_text()


def test_requests_outlive_their_transcripts_and_only_curate_reads_them(config, project, job, found):
    sessions = weekly_report(config, project)

    def suggested():
        with store.connect() as db:
            return overview.suggested(db, 30)

    assert ("/abstract:curate" in job("improve_skills").out, suggested()) == (True, None)
    first = found()
    for each in sessions:
        each.path.unlink()
    assert found() == suggested() == first
