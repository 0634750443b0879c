import json

import pytest

from abstract.hooks import updates
from support.host import CLAUDE
from support.plans import RINSE, SKILL, STORE, item, plan_file
from support.repos import commit_all, write
from support.scripted_api import say


def release(repository, version, text):
    write(repository / ".claude-plugin/plugin.json", json.dumps({"name": "larder", "version": version}))
    write(repository / "skills/jam/SKILL.md", text)
    commit_all(repository, version)


@pytest.fixture
def upstream(host, home):
    upstream, shop = home / "larder", home / "shop"
    release(upstream, "1.0.0", SKILL)
    offer = {"name": "larder", "source": {"source": "url", "url": upstream.as_uri()}}
    listing = {"name": "shop", "owner": {"name": "Test"}, "plugins": [offer]}
    write(shop / ".claude-plugin/marketplace.json", json.dumps(listing))
    host.install(shop, "larder")
    return upstream


def test_a_plugin_cloned_from_this_machine_is_changed_at_its_source(host, home, job, upstream):
    result = job("apply_plan", plan_file(home, item(*RINSE), skill="larder:jam"), "--yes")

    assert "once it is committed" in result.out
    release(upstream, "1.1.0", (upstream / "skills/jam/SKILL.md").read_text())
    assert host.run(CLAUDE, "plugin", "update", "larder@shop").returncode == 0
    assert RINSE[1] in host.session("/larder:jam", turns=[say("Done.")]).requests[-1].text


def test_a_change_lost_to_a_plugin_update_is_reported_and_restored(host, home, job, upstream):
    plan = plan_file(home, item(*RINSE), skill="larder:jam")
    assert job("apply_plan", plan, "--yes", "--keep").code == 0

    assert updates.handle({}) is None

    release(upstream, "1.1.0", SKILL.replace(*STORE))
    assert host.run(CLAUDE, "plugin", "update", "larder@shop").returncode == 0

    assert "discarded 1 kept change to larder:jam. Restore with: " in updates.handle({})["systemMessage"]
    assert updates.handle({}) is None
    assert job("undo", "--json").json["changes"][0]["state"] == "lost"
    assert job("reapply", "--yes").code == 0
    sent = host.session("/larder:jam", turns=[say("Done.")]).requests[-1].text
    assert RINSE[1] in sent
    assert STORE[1] in sent
