import json
import shutil

import pytest

from abstract import schemas, store
from abstract.changes import kept, undo
from abstract.errors import Refused
from support.plans import RINSE, SKILL, STORE, apply, edit, item, plan_file
from support.repos import commit_all, git, write

FILE = "skills/jam/SKILL.md"


@pytest.fixture
def install(config):
    """Lay out a release as Claude Code does; tests/host/test_kept_changes.py has the real thing."""

    def release(version, text=SKILL, source=None):
        market, cache = source or config / "plugins/marketplaces/shop", config / "plugins/cache/shop/larder" / version
        shutil.rmtree(cache, ignore_errors=True)
        offer = {"name": "shop", "plugins": [{"name": "larder", "source": "./plugins/larder"}]}
        write(market / ".claude-plugin/marketplace.json", json.dumps(offer))
        write(market / "plugins/larder" / FILE, text)
        origin = {"source": "directory", "path": str(source)} if source else {"source": "git", "url": "git://shop"}
        known = {"shop": {"source": origin, "installLocation": str(market)}}
        write(config / "plugins/known_marketplaces.json", json.dumps(known))
        installed = {"version": 2, "plugins": {"larder@shop": [{"scope": "user", "installPath": str(cache)}]}}
        write(config / "plugins/installed_plugins.json", json.dumps(installed))
        return write(cache / FILE, text)

    return release


def lost():
    with store.connect() as db:
        return [change.id for change in kept.lost(db)]


def test_the_source_is_edited_when_it_is_on_this_machine(install, project):
    cached = install("1", source=project / "shop")

    apply(cached, item(*RINSE))

    assert ((project / "shop/plugins/larder" / FILE).read_text(), cached.read_text()) == (SKILL.replace(*RINSE), SKILL)


def test_the_cache_is_never_edited_silently(install, config):
    with pytest.raises(Refused, match=r"--patch FILE .* git://shop, or --keep"):
        apply(install("1"), item(*RINSE))
    with pytest.raises(Refused, match="does not run"):
        apply(config / "plugins/marketplaces/shop/plugins/larder" / FILE, item(*RINSE), keep=True)


def test_a_patch_applies_in_the_upstream_repository(install, job, home, project):
    cached, upstream = install("1"), write(project / "plugins/larder" / FILE, SKILL)
    commit_all(project)
    plan = plan_file(home, item(*RINSE), item("", "#!/bin/sh", path="scripts/a b.sh"), skill="larder:jam")

    assert job("apply_plan", plan, "--patch", home / "jam.patch", "--yes").code == 0
    git(project, "apply", str(home / "jam.patch"))

    assert (upstream.read_text(), cached.read_text()) == (SKILL.replace(*RINSE), SKILL)
    assert (upstream.parent / "scripts/a b.sh").stat().st_mode & 0o100


@pytest.mark.parametrize(("version", "release"), [("2", SKILL.replace(*STORE)), ("1", SKILL)])
def test_stacked_changes_come_back_after_an_update_or_a_reinstall(install, job, version, release):
    old = install("1")
    first = apply(old, item(*RINSE), item("", "# Jars", path="references/jars.md"), keep=True)
    second = apply(old, item(RINSE[1], "1. Scald the jar."), keep=True)
    assert lost() == []
    new = install(version, release)

    assert (lost(), job("reapply").code, new.read_text()) == ([first.id, second.id], 1, release)
    result = job("reapply", "--yes", "--json")

    assert (result.code, schemas.problems("reapply", result.json), lost()) == (0, [], [])
    assert new.read_text() == release.replace(RINSE[0], "1. Scald the jar.")
    for change in (second, first):
        undo.revert(change.id)
    assert (new.read_text(), list(new.parent.iterdir())) == (release, [new])


def test_a_change_that_upstream_took_or_the_user_reworded_is_not_lost(install):
    old = install("1")
    apply(old, item(*RINSE), keep=True)
    edit(old, "Rinse", "Wash")
    assert lost() == []

    install("2", SKILL.replace(*RINSE).replace(*STORE))
    assert lost() == []


def test_where_upstream_changed_the_same_lines_it_wins(install, job):
    change = apply(install("1"), item(*RINSE), item(*STORE), keep=True)
    release = SKILL.replace(RINSE[0], "1. Boil the jar.")
    new = install("2", release)

    result = job("reapply", "--yes")

    assert (result.code, "same lines of SKILL.md (line 10)" in result.out, new.read_text()) == (1, True, release)
    assert (job("undo", change.id, "--yes").code, lost()) == (0, [])
