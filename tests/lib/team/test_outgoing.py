import pytest

from abstract import schemas
from abstract.changes import ledger
from abstract.improve.verdicts.model import CASES_ONLY
from abstract.retro.datasets import labels
from abstract.runs import marks
from abstract.runs.records import Rating
from abstract.runs.stored import ratings
from support.teams import records, rewritten
from support.trials import Trial


@pytest.fixture
def private(machine):
    """Every field that can hold words or a path holds a telltale."""
    one = machine("telltale")
    said, path = f"telltale in {one.home}/shop", f"{one.home}/shop"
    texts = dict.fromkeys(("quote", "call", "fix", "context"), said)
    kinds = (
        marks.BROKEN_COMMAND,
        marks.CORRECTION,
        marks.TOOL_ERROR,
        marks.DOUBTFUL,
        marks.TYPED_AFTER,
        "logged-error",
    )
    found = tuple(marks.make(kind, said, said, **texts) for kind in kinds)
    places = {"project": path, "base_dir": path, "session": "telltale"}
    trial = Trial().ran("v1", "-", marks=found, prompt=said, model="arn:aws:telltale/claude-test", **places)
    trial.ran("", "-", skill=f"{path}/skills/typo")
    context = {**dict.fromkeys(("Target", "Issue", "Hypothesis", said), said), "Addresses": f"missing-file:{said}"}
    trial.applied("v1", "v2", context, summary=said, titles=(said,), diff=said, evidence=(said,), fingerprints=(said,))
    paths = dict.fromkeys(("path", "project", "backup", "plugin", "plugin_folder"), path)
    trial.changes[0] = trial.changes[0]._replace(files=(ledger.ChangedFile(path, path, "", ""),), **paths)
    with one.has(trial).db() as db:
        ratings.save(db, Rating(trial.runs[0].id, 1, (said,), (said,), trial.tick()))
        label = labels.Label(path, f"{one.home}/CLAUDE.md", said, said, 1, 1, said)
        labels.save(db, [labels.as_row(label, labels.Worktask("telltale"))], path)
    return one


@pytest.mark.parametrize("form", ["bundle", "otlp"])
def test_by_default_no_words_or_paths_leave(private, form):
    text = private.export("--format", form).read_text()

    assert "telltale" not in text and "shop" not in text
    assert all(word in text for word in ("claude-test", "typo", "missing-file:#", "CLAUDE.md"))


def test_the_flag_adds_the_words_but_not_the_home_folder(private, second):
    path = private.export("--include-text")
    second.take(path)
    (run, _), (rating,), (change,), (label,) = second.contents()

    assert str(private.home) not in path.read_text() and path.stat().st_mode & 0o777 == 0o600
    told = {
        run.prompt,
        run.marks[0].quote,
        *rating.friction,
        change.diff,
        change.context["Hypothesis"],
        label["summary"],
    }
    assert told == {"telltale in ~/shop"}


def test_imported_text_is_not_passed_on_unasked(private, second):
    second.take(private.export("--include-text"))

    assert "telltale" not in second.export().read_text() and len(records(second.export())) == 5
    assert records(second.export("--own")) == []


def test_imported_text_is_redacted_and_cannot_steer_a_terminal(first, second):
    secret = "ghp_" + "a1" * 18
    path = rewritten(first.export("--include-text"), lambda found: found[0]["text"].update(prompt=f"\x1b[2J{secret}"))

    second.take(path)

    assert second.contents()[0][0].prompt == "[redacted]"
    assert not any(secret.encode() in file.read_bytes() for file in second.config.glob("abstract/store.db*"))


def test_days_and_skill_choose_the_records(first):
    first.has(Trial("other", days_ago=2).ran("v9", "+"))

    def types(*flags):
        return [record["type"] for record in records(first.export(*flags))]

    assert types("--days", "5") == ["run", "change", "label"]
    assert types("--skill", "/deploy") == ["run", "run", "rating", "change", "label"]
    assert types("--skill", "other") == ["run"]
    assert "nothing is recorded of 'typo'" in first.job("export_data", "--out", "-", "--skill", "typo").err


def test_a_record_that_the_format_cannot_hold_is_left_out_and_counted(first, second):
    first.has(Trial().ran("v1", "+", started="1901-01-01T00:00:00.000Z"))

    result = first.job("export_data", "--out", "mine.jsonl", "--json")

    assert "left out 1 run" in result.err and schemas.problems("export_data", result.json) == []
    assert second.take("mine.jsonl")["runs"]["new"] == result.json["runs"] == 2


def test_only_an_earlier_export_is_overwritten(first, project):
    (project / "notes.md").write_text("Mine\n")

    codes = [first.job("export_data", "--out", "a", "--format", form).code for form in ("bundle", "otlp", "bundle")]

    assert codes == [0, 0, 0]
    assert "is not an export" in first.job("export_data", "--out", "notes.md").err
    assert (project / "notes.md").read_text() == "Mine\n"


def test_an_export_of_eval_cases_is_no_change_to_share(second):
    second.has(Trial().applied("v1", "v1", CASES_ONLY))

    assert records(second.export()) == []
