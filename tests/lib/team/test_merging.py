import itertools
import random
import sqlite3

from abstract import schemas
from abstract.changes import ledger
from abstract.runs import marks
from abstract.runs.records import Rating
from abstract.runs.stored import history, ratings
from abstract.team import incoming, merging
from support import ranked
from support.repos import snapshot
from support.teams import records, rewritten
from support.trials import Trial

AIM = {"Addresses": "broken-command:make_ship"}


def shared(machine, *flags):
    return [{key: value for key, value in each.items() if key != "as_of"} for each in records(machine.export(*flags))]


def test_two_stores_that_import_each_others_bundles_agree(first, second):
    second.has(Trial().ran("v1", "-~").ran("v2", "++?"))
    from_first, from_second = first.export("--include-text"), second.export("--include-text")

    counts = second.take(from_first)
    first.take(from_second)

    assert schemas.problems("import_data", counts) == []
    assert {kind: count["new"] for kind, count in counts.items()} == {
        "runs": 2,
        "ratings": 1,
        "changes": 1,
        "labels": 1,
    }
    assert shared(first) == shared(second) and len(shared(first)) == 10
    assert shared(first, "--include-text") == shared(second, "--include-text")
    assert [run[:11] for run in first.contents()[0]] == [run[:11] for run in second.contents()[0]]
    assert first.contents()[1] == second.contents()[1]


def test_runs_that_are_too_few_apart_decide_one_verdict_together(machine):
    author = machine("author").has(Trial().ran("v1", "--").applied("v1", "v2", AIM).ran("v2", "++"))
    team = [author, *(machine(name).has(Trial().ran("v1", "---").ran("v2", "+++")) for name in "abc")]
    assert [each["verdict"] for each in author.job("verdicts", "--json").json["changes"]] == ["too_few_runs"]

    bundles = [each.export() for each in team]

    for each in team:
        each.take(*bundles)
        (found,) = each.job("verdicts", "--json").json["changes"]
        assert (found["verdict"], found["before"]["runs"], found["after"]["runs"]) == ("improved", 11, 11)
        assert [(error["aimed"], error["before"], error["after"]) for error in found["errors"]] == [(True, 11, 0)]


def test_records_that_changed_later_end_the_same_in_any_order(first, machine):
    early = first.export("--include-text")
    (rated, rejudged), _, (change,), _ = first.contents()
    with first.db() as db:
        ledger.save(db, change._replace(undone="2030-01-01T00:00:00.000Z"))
        history.save(db, [rejudged._replace(outcome="success", marks=())], {rejudged.id: 1})
        ratings.save(db, Rating(rated.id, 5, (), (), "2030-01-01T00:00:00.000Z"), replace=True)
    relay = machine("relay")
    relay.take(early)
    bundles, results = [early, first.export(), relay.export("--include-text")], []

    for number, order in enumerate(itertools.permutations(bundles)):
        one = machine(f"m{number}")
        for path in (*order, order[0]):
            one.take(path)
        results.append(one.contents())

    assert all(result == results[0] for result in results)
    runs, (rating,), (change,), (label,) = results[0]
    assert [run.outcome for run in runs] == ["success", "success"]
    assert (rating.rating, change.undone[:4], label["summary"]) == (5, "2030", "Shorter")


def test_joining_is_commutative_associative_and_idempotent():
    chance = random.Random(2)
    for _ in range(200):
        offered = [
            {"type": "run", "id": "r", "as_of": chance.choice("123"), "tokens": chance.randrange(2), "text": text}
            for text in chance.choices([None, {"prompt": "a"}, {"prompt": "b"}], k=4)
        ]
        shuffled = chance.sample(offered * 2, 8)
        assert merging.collect(map(dict, offered)) == merging.collect(map(dict, shuffled))


def test_a_second_import_and_a_later_one_without_text_change_nothing(first, second):
    path = first.export("--include-text")
    second.take(path)
    before = second.contents()

    for again in (path, first.export()):
        assert second.take(again)["runs"] == {"new": 0, "updated": 0, "known": 2}
        assert second.contents() == before


def test_our_own_records_come_back_and_replace_nothing(first, second):
    before = first.contents()
    second.take(first.export())

    counts = first.take(second.export(), first.export())

    assert first.contents() == before and not any(each["new"] or each["updated"] for each in counts.values())


def test_a_run_read_on_both_machines_gets_the_one_rating_that_it_has(first, second):
    with second.db() as db:
        history.save(db, [first.contents()[0][0]._replace(outcome="success", marks=())])

    second.take(first.export())

    run = second.contents()[0][0]
    assert (run.origin, run.outcome, [mark.kind for mark in run.marks]) == ("transcript", "failure", [marks.LOW_RATING])


def test_a_failure_halfway_leaves_nothing(first, second, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    path = first.export()
    monkeypatch.setattr(incoming.ledger, "save", full)

    assert "disk is full" in second.job("import_data", path).err
    assert second.contents() == ([], [], [], [])


def test_a_teammates_change_cannot_be_undone_here_and_goes_with_forget(first, second):
    second.take(first.export("--include-text"))
    (change,) = second.contents()[2]

    assert (change.path, change.backup, change.files, change.plugin) == ("", "", (), "")
    assert "teammate's machine" in second.job("undo", change.id, "--yes").err
    assert second.job("forget", "--all", "--yes").code == 0
    assert second.contents() == ([], [], [], []) and records(second.export()) == []


def test_a_name_that_is_a_path_leads_no_job_to_it(first, second, tmp_path):
    outside = ranked.skill(tmp_path / "outside")
    before = snapshot(tmp_path / "outside")

    def rename(found):
        for record in found:
            record.update({key: str(outside.parent) for key in ("skill", "target") if key in record})

    second.take(rewritten(first.export("--include-text"), rename))

    ranking = second.job("improve_skills", "--json").json
    assert {(each["path"], each["plan"]) for each in ranking["opportunities"] + ranking["deferred"]} == {(None, None)}
    assert [second.job(name).code for name in ("verdicts", "aggregate_logs", "report", "reapply", "doctor")] == [0] * 5
    assert second.job("forget", "--all", "--yes").code == 0 and snapshot(tmp_path / "outside") == before


def test_imported_labels_are_counted(first, second):
    second.take(first.export())

    assert second.job("label_stats", "--stored", "--format", "json").json["by_target"] == {"deploy/SKILL.md": 1}


def test_a_teammates_prompt_never_becomes_a_case_that_a_model_would_run(machine, second, project):
    skill, author = ranked.skill(project).parent, machine("author")
    with author.here():
        ranked.ran("ship", ranked.BROKEN, prompt="Build the release archive for version 2")
    second.take(author.export("--include-text"))

    assert "for version 2" in author.job("export_evals", skill).out
    assert "for version 2" not in second.job("export_evals", skill).out
