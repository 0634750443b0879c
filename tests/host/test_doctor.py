import re
import shlex

from support import ROOT, example
from support.host import CLAUDE
from support.repos import copy_plugin
from support.scripted_api import as_written, say


def test_the_command_runs_unasked_and_sees_that_the_hooks_fire(host, home):
    host.install(copy_plugin(home / "plugin source"))

    session = host.session("/abstract:doctor", turns=[as_written("doctor.py"), say("No problems.")], allow="")

    ((text, failed),) = session.results
    assert not failed and session.denials == []
    assert "no problems" in text and "Last fired: SessionStart" in text


def test_the_documented_uninstall_leaves_nothing_of_ours(host, home, config, project, job):
    host.install(copy_plugin(home / "plugin source"))
    example.with_history(project, config)
    plan = job("improve_skills", "--days", "0", "--json").json["opportunities"][0]["plan"]
    assert job("apply_plan", plan, "--yes").code == job("aggregate_logs", "--days", "0").code == 0
    assert len(job("doctor", "--json").json["stored"]) >= 6
    section = (ROOT / "docs/privacy.md").read_text().partition("## Uninstalling completely")[2]
    steps = "".join(re.findall(r"(?s)```bash\n(.*?)```", section))

    result = host.run("bash", "-ec", re.sub(r"(?m)^claude", lambda _: shlex.quote(str(CLAUDE)), steps))

    assert result.returncode == 0, result.stdout + result.stderr
    assert [path for path in config.rglob("*") if "abstract" in path.name] + list(config.glob("skills/*")) == []
