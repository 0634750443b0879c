import shutil
import time

from abstract import store
from abstract.runs.stored import history
from support import example
from support.repos import copy_plugin


def test_a_run_outlives_its_transcript_though_no_job_was_ever_run(host, home, config, project, job):
    example.set_up(project)
    host.session("/release-notes v1.0", turns=example.release_notes(), plugins=[copy_plugin(home / "plugin")])

    deadline = time.monotonic() + 30
    with store.connect() as db:
        while [run.outcome for run in history.load(db)] != ["partial"]:
            assert time.monotonic() < deadline, history.load(db)
            time.sleep(0.05)
    shutil.rmtree(config / "projects")

    assert (
        job("improve_skills", "--skill", "release-notes", "--json").json["opportunities"][0]["evidence"][0]["line"]
        == 12
    )
    assert not (config / "abstract/crash.log").exists()
