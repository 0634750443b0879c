import shutil

import pytest

from abstract import schemas, store
from abstract.runs import marks
from abstract.runs.records import Run
from abstract.runs.stored import history, questions
from support import FIXTURES

SAMPLE = FIXTURES / "transcripts/model-invoked-skill/projects"
WORDS = "plutôt en bleu"


@pytest.fixture
def transcript(config):
    (file,) = shutil.copytree(SAMPLE, config / "projects").glob("*/*.jsonl")
    file.write_bytes(file.read_bytes().replace(b"no, that is wrong; try again", WORDS.encode()))
    return file


@pytest.fixture
def ask(job, transcript):
    return lambda *arguments: job("corrections", "--days", 0, "--json", *arguments)


def judged():
    with store.connect() as db:
        (run,) = history.load(db)
    return run.outcome, [mark.summary for mark in run.marks if "correction" in mark.kind]


def test_doubtful_words_are_listed_with_their_context_and_do_not_count(ask):
    listed = ask("--skill", "alpha").json
    assert schemas.problems("corrections", listed) == []
    (item,) = listed["corrections"]
    assert (item["skill"], item["words"]) == ("abstract:alpha", WORDS)
    assert item["request"] and item["reply"]
    assert judged()[0] == "success"
    assert ask("--skill", "other").json["corrections"] == []


def test_an_answer_counts_outlives_a_second_reading_and_can_be_changed(ask, transcript):
    key = ask().json["corrections"][0]["id"]
    assert ask("--confirm", key).json == {"corrections": [], "waiting": 0, "confirmed": 1, "dismissed": 0}
    transcript.write_bytes(transcript.read_bytes() + b'{"type": "mode"}\n')
    assert ask().json["waiting"] == 0
    assert judged() == ("failure", [f'The person said "{WORDS}"'])
    assert ask("--dismiss", key).json["waiting"] == 0
    assert judged() == ("success", [])


def test_one_bad_id_stores_nothing(ask):
    key = ask().json["corrections"][0]["id"]
    result = ask("--confirm", key, "nonesuch")
    assert (result.code, "'nonesuch'" in result.err) == (2, True)
    assert ask().json["waiting"] == 1


def test_an_outright_correction_can_be_dismissed_for_good_and_counted_again(ask, job, transcript):
    transcript.write_bytes(transcript.read_bytes().replace(WORDS.encode(), b"no, that is wrong"))
    assert ask().json["corrections"] == []
    listed = ask("--all").json
    assert schemas.problems("corrections", listed) == []
    (item,) = listed["corrections"]
    assert (item["words"], item["state"], judged()[0]) == ("no, that is wrong", "counted", "failure")
    assert "that is wrong" in job("improve_skills", "--days", 0, "--dry-run").out

    ask("--dismiss", item["id"])
    transcript.write_bytes(transcript.read_bytes() + b'{"type": "mode"}\n')
    assert ask("--all").json["corrections"] == [{**item, "state": "dismissed"}]
    assert judged() == ("success", [])
    assert "that is wrong" not in job("improve_skills", "--days", 0, "--dry-run").out

    ask("--confirm", item["id"])
    assert judged() == ("failure", ['The person said "no, that is wrong"'])


def test_a_confirmed_correction_keeps_its_id(ask):
    (item,) = ask().json["corrections"]
    assert ask("--confirm", item["id"], "--all").json["corrections"] == [{**item, "state": "counted"}]


def failed_run(*found, **fields):
    return Run("r1", "ship", "skill", "typed", "", "2030-01-01T00:00:00.000Z", 0, 0, 0, 0, "failure", found, **fields)


def objection(kind, words):
    return marks.make(kind, "", words, words=words)


@pytest.mark.parametrize(
    ("kind", "others", "outcome"),
    [
        (marks.INTERRUPTED, [], "unknown"),
        (marks.REJECTED, [], "unknown"),
        (marks.CORRECTION, [objection(marks.CORRECTION, "you forgot the tag")], "failure"),
        (marks.CORRECTION, [marks.make(marks.MISSING_FILE, "a.md", "No a.md")], "partial"),
    ],
)
def test_a_dismissal_leaves_the_runs_other_reasons(kind, others, outcome):
    with store.connect() as db:
        history.save(db, [failed_run(objection(kind, "no, wrong"), *others)])
        questions.settle(db, {questions.remarks(db)[0].id: False})
        assert [run.outcome for run in history.load(db)] == [outcome]


def test_a_teammates_correction_is_not_offered():
    with store.connect() as db:
        history.save(db, [failed_run(objection(marks.CORRECTION, "no, wrong"), origin="team")])
        assert questions.remarks(db) == []
