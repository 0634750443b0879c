import shutil

import pytest

from abstract import store
from abstract.runs import marks
from support import ROOT, ranked
from support.reports import BROKEN, data_of, install, save, stock
from support.trials import Trial


@pytest.fixture
def report(job, config):
    def make(*arguments):
        assert job("report", *arguments).code == 0
        data = data_of(config / "abstract/reports/report.html")
        return data, {skill["name"]: skill for skill in data["skills"]}

    return make


def test_the_ranking_is_that_of_improve_skills(report, job, config):
    stock(config)

    data, _ = report()

    ranked = job("improve_skills", "--json", "--dry-run").json["opportunities"]
    shown = [(data["skills"][each["skill"]]["name"], each["priority"]) for each in data["next"]]
    assert len(shown) > 1
    assert shown == [(each["skill"], each["priority"]) for each in ranked]


def test_a_skills_figures(report, config):
    stock(config)

    _, skills = report()

    deploy, spare = skills["deploy"], skills["spare"]
    assert (deploy["runs"], deploy["outcomes"], deploy["tokens"], deploy["action"]) == (10, [5, 0, 5, 0], 900, "act")
    assert [(v["id"], v["outcomes"]) for v in deploy["versions"]["items"]] == [("b", [0, 0, 5, 0]), ("a", [5, 0, 0, 0])]
    assert deploy["listing"]["characters"] == len("- deploy: Ships a release. Use when asked to deploy.")
    assert (spare["last"], spare["chart"], spare["action"]) == (None, None, None)
    assert (skills["lint"]["score"], skills["lint"]["outcomes"]) == (None, [11, 0, 0, 1])


def test_new_transcripts_are_read_first(report, config):
    shutil.copytree(ROOT / "evals/example/history", config / "projects/shop")

    data, skills = report("--days", 0)

    assert data["skills"][data["next"][0]["skill"]]["name"] == "release-notes"
    assert [(e["runs"], e["quote"]) for e in skills["release-notes"]["errors"]["items"]] == [
        (3, "git log <tag>..HEAD --no-merge --format=%s")
    ]


def test_days_limit_the_runs_and_not_the_changes(report):
    save(Trial(days_ago=60).ran("a", "++").applied("a", "b"), Trial(days_ago=1).ran("b", "+"))

    data, skills = report("--days", 7)

    assert (skills["deploy"]["runs"], data["older"], len(skills["deploy"]["changes"]["items"])) == (1, 2, 1)
    assert skills["deploy"]["chart"]["step"] == 86_400


def test_an_error_is_dropped_once_fixed_and_others_are_kept_apart(report, config):
    path = install(config, "deploy")
    passing = marks.make(marks.TOOL_ERROR, "pytest", "Bash failed: 2 tests failed")
    save(Trial().ran("a", "--", marks=(BROKEN, passing, passing)))
    assert len(report()[1]["deploy"]["errors"]["items"]) == 1

    path.write_text(path.read_text().replace("make ship", "make release"))

    deploy = report()[1]["deploy"]
    assert deploy["errors"]["items"] == []
    assert [(each["summary"], each["runs"]) for each in deploy["passing"]["items"]] == [(passing.summary, 2)]


def test_a_change_goes_to_the_namesake_whose_file_it_changed(report, home):
    shop, blog = (install(home / name / ".claude", "deploy", f"Ships {name}.") for name in ("shop", "blog"))
    trial = Trial().ran("a", "+", base_dir=str(shop.parent)).ran("x", "+", base_dir=str(blog.parent))
    save(trial.applied("x", "y", path=str(blog), project=str(home / "blog")))

    data, _ = report()

    assert {s["description"]: len(s["changes"]["items"]) for s in data["skills"]} == {
        "Ships shop.": 0,
        "Ships blog.": 1,
    }


def test_a_change_to_a_skill_that_is_gone_is_still_shown(report):
    save(Trial("gone").applied("a", "b").undone())

    assert [change["state"] for change in report()[1]["gone"]["changes"]["items"]] == ["undone"]


def test_an_edit_by_hand_has_the_diff_of_the_texts_that_ran(report):
    save(Trial().ran("a", "+").ran("b", "+").ran("unrecorded", "+"))
    with store.connect() as db:
        texts = [("a", "Build.\nShip."), ("b", "Test.\nShip.\n")]
        db.executemany("INSERT INTO texts VALUES (?, 'deploy', '', ?, '', 0)", texts)

    diffs = [change["diff"]["items"] for change in report()[1]["deploy"]["changes"]["items"]]

    assert diffs == [[], ["@@ -1,2 +1,2 @@", "-Build.", "+Test.", " Ship."]]


def test_this_plugins_parts_appear_only_with_something_to_fix(report):
    save(Trial("abstract:report").ran("a", "+"), Trial("abstract:worktask").ran("a", "-"))

    assert list(report()[1]) == ["abstract:worktask"]


def test_an_unreadable_skill_is_a_finding_and_a_secret_is_not_shown(report, config):
    secret = "ghp_" + "a1B2" * 9
    install(config, "leaky", f"Logs in with {secret}.")
    install(config, "binary").write_bytes(b"\0\1")

    data, skills = report()

    assert [finding["rule"] for finding in skills["binary"]["findings"]["items"]] == ["unreadable-file"]
    assert skills["leaky"]["description"].startswith("Logs in with")
    assert secret not in str(data)


def test_the_first_fix_named_is_one_that_has_a_file(project, job):
    ranked.ran("gone", ranked.BROKEN, ranked.RETRY, times=3)
    assert "gone stands out most, but has no file here to change" in job("report").out
    ranked.skill(project)
    ranked.ran("ship", ranked.BROKEN, ranked.RETRY)
    assert "Fix ship first" in job("report").out


def test_a_report_of_no_recent_runs_points_to_the_older_ones(job):
    ranked.ran("ship", times=2, days_ago=40)
    assert "--days 0 adds 2 older runs." in job("report").out
