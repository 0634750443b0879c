from support import leaks
from support.sessions import Session, stored_bytes, stored_runs

VALUE = "plum" + "tree9x"
TEXTS = [
    shape.format(VALUE)
    for shape in (
        "the password is: {}",
        "api key:\n{}",
        "password: |\n  {}",
        "- name: DB_PASSWORD\n  value: {}",
        "curl https://example.com \\\n  -u me:{}",
        "token=\x1b[32m{}\x1b[0m",
    )
]


def test_no_secret_of_a_run_reaches_the_store_a_plan_a_report_a_case_or_a_bundle(config, project, job):
    written = leaks.after_runs(TEXTS, config, project, job)

    assert (VALUE.encode() in written, b"the password is: [redacted]" in written) == (False, True)
    assert list(config.glob("abstract/plans/*/*.md"))
    assert list(config.glob("out/evals/**/*.*"))


def test_no_secret_of_a_delivery_reaches_a_snapshot_or_a_diff(config, project, job):
    written = leaks.after_deliveries(TEXTS, config, project, job)

    assert (VALUE.encode() in written, b"the password is: [redacted]" in written) == (False, True)


def test_a_delivery_keeps_out_a_value_that_only_its_session_names(config, project, job):
    written = leaks.after_deliveries([f"use {VALUE} here"], config, project, job, f"login --token {VALUE}")

    assert (VALUE.encode() in written, b"use [redacted] here" in written) == (False, True)


def test_a_value_that_one_call_gives_away_is_masked_in_the_whole_session(config):
    session = Session(config).typed(text="Run `deploy --now`.\n", arguments=f"use {VALUE}")
    session.bash(f"login --token {VALUE}")
    session.bash("deploy --now", f"Exit code 2\ndeploy: unrecognized option '--now' near {VALUE}", error=True).say()

    (run,) = stored_runs()

    assert "near [redacted]" in run.marks[0].summary
    assert VALUE.encode() not in stored_bytes(config)
