import shutil

import pytest

from abstract import schemas, store
from abstract.runs.stored import history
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
