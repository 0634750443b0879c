import random
from datetime import timedelta

from abstract import clock
from abstract.report import chart
from abstract.runs.records import Run

DAY = 86_400


def runs_at(*stamps, outcome="success"):
    return [Run(stamp, "deploy", "skill", "typed", "a", stamp, 0, 0, 0, 0, outcome) for stamp in stamps]


def test_a_day_begins_at_local_midnight():
    runs = runs_at("2030-01-01T12:00:00.000Z", "2030-01-20T21:30:00.000Z", "2030-01-20T22:30:00.000Z")

    in_utc, two_hours_east = (chart.bars(runs, [], offset) for offset in (0, 7200))

    assert [sum(bar) for bar in in_utc["bars"][-2:]] == [0, 2]
    assert [sum(bar) for bar in two_hours_east["bars"][-2:]] == [1, 1]
    assert two_hours_east["start"] == chart.seconds("2030-01-01T00:00:00+02:00")


def test_a_week_begins_on_monday():
    drawn = chart.bars(runs_at("2030-01-03T00:00:00.000Z", "2030-06-01T00:00:00.000Z"), [], 0)

    assert (drawn["step"], drawn["start"]) == (7 * DAY, chart.seconds("2029-12-31T00:00:00Z"))


def test_a_single_run_is_shown_on_its_day():
    drawn = chart.bars(runs_at("2030-01-03T10:00:00.000Z", outcome="failure"), [], 0)

    assert (drawn["step"], drawn["bars"][-1]) == (DAY, [0, 0, 1, 0])


def test_any_history_fits_a_few_bars_that_hold_every_run_and_event():
    chance, origin = random.Random(1), clock.parse("1960-01-01T00:00:00Z")
    for _ in range(300):
        span = 10 ** chance.uniform(0, 10)
        event, *stamps = (clock.stamp(origin + timedelta(seconds=chance.uniform(0, span))) for _ in range(9))

        drawn = chart.bars(runs_at(*sorted(stamps)), [event], chance.choice((0, -28_800, 20_700)))

        assert 12 <= len(drawn["bars"]) <= 49
        assert sum(map(sum, drawn["bars"])) == len(stamps)
        assert 0 <= chart.seconds(event) - drawn["start"] < drawn["step"] * len(drawn["bars"])
