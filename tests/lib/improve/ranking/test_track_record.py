import pytest

from abstract import clock, store
from abstract.changes import ledger
from abstract.evidence import Signature
from abstract.improve.learnings import overview, recording
from abstract.improve.ranking import track_record
from support.trials import FAULT, Trial

AIM = {"Addresses": f"long-body {Signature(FAULT.signature).address}"}


@pytest.fixture
def db():
    with store.connect() as connection:
        yield connection


def advise(db, **options):
    return track_record.advise(db, recording.settled_verdicts(db), **options)


def test_with_no_history_there_is_no_advice_and_no_file(db, config):
    assert advise(db) == {}
    assert overview.gather([]) == ([], 0, 0, None, None, [], [])
    assert not (config / "skills").exists()


def test_a_pending_change_is_left_alone_for_a_while_unless_the_skill_is_broken(db):
    Trial("fresh", days_ago=13).ran("a", "---").applied("a", "b").save(db)
    Trial("old", days_ago=15).ran("a", "---").applied("a", "b").save(db)
    Trial("decided").ran("a", "----").applied("a", "b").ran("b", "++++").save(db)
    Trial("undone").ran("a", "---").applied("a", "b").undone().save(db)
    Trial("tinkered").ran("a", "-").ran("b", "-").save(db)
    advice = advise(db)

    assert [skill for skill in advice if advice[skill].pending_until] == ["fresh"]
    assert "waiting for runs" in advice["fresh"].reason_to_wait(clock.stamp())
    assert advice["fresh"].reason_to_wait(clock.stamp(), broken=True) == ""
    assert advise(db, pending_days=20)["old"].pending_until


def test_versions_feed_the_trend_and_a_standing_regression_is_degrading_too(db):
    sliding = Trial("sliding")
    for version in range(10):
        sliding.ran(f"v{version}", "+++" if version < 5 else "++-")
    sliding.save(db)
    Trial("fallen").ran("a", "++++").applied("a", "b").ran("b", "----").save(db)
    advice = advise(db)

    assert advice["sliding"].degrading
    assert recording.tracker().get_improvement_trend("sliding") == pytest.approx(-0.3333)
    assert (advice["fallen"].degrading, advice["fallen"].failed) == (True, ("Name the right target (100% to 0%)",))
    assert overview.gather(recording.settled_verdicts(db)).due == [
        "the newest outcome is a regression",
        "sliding was changed lately and trends down",
    ]


def test_a_top_performer_waits_only_while_there_is_no_new_evidence(db):
    trial = Trial().ran("a", "----").applied("a", "b").ran("b", "+" * 19 + "-").save(db)
    Trial("lucky").ran("a", "+++").save(db)
    recording.tracker().record_generation("once-good", "1", 1.0)
    recording.tracker().record_generation("once-good", "2", 0.5)
    advice = advise(db)

    assert "top performer" in advice["deploy"].reason_to_wait(trial.runs[0].started)
    assert advice["deploy"].reason_to_wait(trial.runs[-1].started) == ""
    assert advice["deploy"].worked == ("Name the right target (0% to 95%)",)
    assert advice.keys() == {"deploy"}


def test_what_was_declined_or_undone_comes_back_only_with_new_evidence(db):
    trial = Trial().ran("a", "-").applied("a", "b", AIM).undone().save(db)
    ledger.save_declined(db, ledger.Declined("other", trial.tick(), ("Shorten it",), AIM))
    advice = advise(db)

    for skill in ("deploy", "other"):
        assert advice[skill].is_turned_down(FAULT.signature, trial.runs[0].started)
        assert advice[skill].is_turned_down("long-body")
        assert not advice[skill].is_turned_down(FAULT.signature, trial.tick())
        assert not advice[skill].is_turned_down("dead-link")
    assert advice["deploy"].failed[0].startswith("Undone on")
    assert advice["other"].failed[0].endswith(": Shorten it")
