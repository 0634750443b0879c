import json
import os
from pathlib import Path

import pytest

from abstract import paths
from abstract.errors import AbstractError
from abstract.skill import discovery, source
from abstract.skill.source import Source
from support.repos import write

TEXT = "---\ndescription: Does it.\n---\n"


def make(root, *names):
    for name in names:
        write(root / name, TEXT)


def seen(components):
    return sorted((c.name, c.kind, c.scope, *filter(None, [c.misplaced])) for c in components)


def install(config, marketplace, origin, entry_source="./kit", **record):
    cache = config / "plugins/cache/shop/kit/1.0.0"
    make(cache, "skills/a/SKILL.md")
    entries = {"plugins": [{"name": "kit", "source": entry_source}]}
    write(marketplace / ".claude-plugin/marketplace.json", json.dumps(entries))
    make(marketplace, "kit/skills/a/SKILL.md")
    installed = {"version": 2, "plugins": {"kit@shop": [{"installPath": str(cache), **record}]}}
    write(config / "plugins/installed_plugins.json", json.dumps(installed))
    known = {"shop": {"source": origin, "installLocation": str(marketplace)}}
    write(config / "plugins/known_marketplaces.json", json.dumps(known))
    return cache


def test_installed_covers_personal_and_project_and_skips_state(config, project):
    make(config, "skills/a/SKILL.md", "skills/backup/a-20260101/SKILL.md", "skills/logs/SKILL.md", "commands/x/y.md")
    make(project / ".claude", "skills/low/skill.md", "skills/group/deep/SKILL.md", "agents/file.md")
    write(project / ".claude/agents/other.md", '---\nname: "helper" # short\n---\n')

    assert seen(discovery.installed()) == seen(discovery.under([config, project]))
    assert seen(discovery.installed()) == [
        ("a", "skill", "personal"),
        ("deep", "skill", "project", "too-deep"),
        ("file", "agent", "project"),
        ("helper", "agent", "project"),
        ("logs", "skill", "personal"),
        ("low", "skill", "project", "file-name"),
        ("x:y", "command", "personal"),
    ]


def test_a_command_may_be_called_as_notes_are_in_capitals(project):
    for name in ("changelog.md", "agents.md", "Readme.md", "CLAUDE.md"):
        write(project / ".claude/commands" / name, "Do it.\n")

    assert [component.name for component in discovery.installed()] == ["agents", "changelog"]


def test_the_home_folder_is_not_also_a_project(config, home):
    make(config, "skills/a/SKILL.md")

    assert seen(discovery.installed(home)) == [("a", "skill", "personal")]


def test_a_plugin_counts_only_where_it_is_enabled(config, project, home):
    install(config, home / "shop", {"source": "git", "url": "u"}, projectPath=str(project))
    assert seen(discovery.installed()) == [("kit:a", "skill", "plugin")]
    assert discovery.installed(home / "elsewhere") == []

    write(project / ".claude/settings.local.json", '{"enabledPlugins": {"kit@shop": false}}')
    assert discovery.installed() == []


@pytest.mark.parametrize("damage", ["{", "[]", '{"plugins": {"a@b": [1, {"installPath": 2}]}, "x": 3}'])
def test_damaged_host_records_hide_nothing_else(config, damage):
    make(config, "skills/a/SKILL.md")
    for name in ("plugins/installed_plugins.json", "plugins/known_marketplaces.json", "settings.json"):
        write(config / name, damage)

    assert seen(discovery.installed()) == [("a", "skill", "personal")]


def test_a_library_gives_the_same_by_any_path_and_one_by_one(project):
    manifest = {"name": "kit", "agents": ["./crew/z.md", "./gone.md", "../../outside.md"]}
    write(project / "agents/p/.claude-plugin/plugin.json", json.dumps(manifest))
    write(project / "agents/.git/HEAD", "")
    make(project, "outside.md", "node_modules/m/SKILL.md", "bare/b/SKILL.md", "bare/b/agents/bundled.md")
    make(project / "agents", "notes.md", "p/skills/a/SKILL.md", "p/crew/z.md", "p/commands/c.md")
    write(project / "agents/p/commands/README.md", "# Commands\n")
    write(project / "docs/commands/build.md", "# build\n")

    found = discovery.under(["."])

    assert seen(found) == [
        ("b", "skill", "path"),
        ("kit:a", "skill", "plugin"),
        ("kit:c", "command", "plugin"),
        ("kit:z", "agent", "plugin"),
    ]
    assert found == discovery.under([project, "bare/../bare", "agents/p/skills"])
    assert found == [discovery.at(os.path.relpath(component.path)) for component in found]


def test_links_are_followed_once_and_broken_ones_are_kept(project, home):
    make(project, "skills/real/SKILL.md")
    make(home, "shared/SKILL.md")
    (project / "skills/file").mkdir()
    links = {"alias": "real", "up": "..", "root": "/", "self": "self", "gone": "nowhere", "file/SKILL.md": "nowhere"}
    for name, target in {**links, "shared": home / "shared", "real/loop": "."}.items():
        (project / "skills" / name).symlink_to(target)

    assert [c.name for c in discovery.under(["skills"])] == ["file", "gone", "real", "self", "shared"]


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [("agents/x/a.md", "", "agent"), ("commands/a.md", "", "command"), ("a.md", "---\ntools: Read\n---\n", "agent")],
)
def test_a_lone_file(project, name, text, kind):
    write(project / name, text)

    assert discovery.at(name)[:2] == ("a", kind)


def test_a_wrong_path_is_named(project):
    with pytest.raises(AbstractError, match="nowhere does not exist"):
        discovery.under(["nowhere"])
    with pytest.raises(AbstractError, match="has no SKILL"):
        discovery.at(project)


def test_find_follows_the_hosts_precedence():
    rows = [
        ("a", "project", ""),
        ("a", "personal", ""),
        ("p:b", "plugin", "p"),
        ("p:c", "plugin", "p"),
        ("q:c", "plugin", "q"),
    ]
    components = [discovery.Component(name, "skill", Path(), Path(), *rest) for name, *rest in rows]

    found = [discovery.find(name, components) for name in ("/a", "b", "q:c", "c", "z")]

    assert found == [components[1], components[2], components[4], None, None]


def test_a_directory_marketplace_is_run_and_edited_at_its_source(config, home):
    cache = install(config, home / "shop", {"source": "directory", "path": str(home / "shop")})
    original = home / "shop/kit/skills/a/SKILL.md"

    assert [component.path for component in discovery.installed()] == [original]
    assert source.locate(original) == Source(original, False, "kit", "shop")
    for version in (cache, cache.with_name("0.9.0")):
        assert source.locate(version / "skills/a/SKILL.md") == Source(original, True, "kit", "shop")


def test_a_cloned_marketplace_has_only_an_upstream(config, project):
    clone = config / "plugins/marketplaces/shop"
    cache = install(config, clone, {"source": "github", "repo": "o/shop"})
    (project / "link").symlink_to(cache)

    assert source.locate(project / "link/skills/a") == Source(None, True, "kit", "shop", "https://github.com/o/shop")
    assert source.locate(clone / "kit")[:2] == (None, True)
    assert source.locate(project / "mine") == Source(project / "mine", False)

    install(
        config, clone, {"source": "git", "url": "u"}, entry_source={"source": "url", "url": "https://example.com/k"}
    )
    assert source.locate(cache).upstream == "https://example.com/k"


def test_a_plugin_cloned_from_a_work_tree_here_has_its_source_there(config, home):
    tree, clone = home / "my shop", config / "plugins/marketplaces/shop"
    make(tree, ".git/HEAD", "kit/skills/a/SKILL.md")
    make(home, "bare/HEAD", "bare/kit/skills/a/SKILL.md")

    def editable(url, **pin):
        entry = {"source": "git-subdir", "url": url, "path": "kit", **pin}
        return source.locate(install(config, clone, {"source": "git", "url": "u"}, entry) / "skills").editable

    assert {editable(url) for url in (tree.as_uri(), str(tree), f"{tree}/.git")} == {tree / "kit/skills"}
    assert {editable(str(tree), ref="v1"), editable(str(home / "bare")), editable("file://far/shop")} == {None}
    assert source.locate(install(config, clone, {"source": "git", "url": str(tree)})).editable == tree / "kit"


@pytest.mark.parametrize("account", ["", "an-account/"])
def test_synced_skills_load_under_the_hosts_prefix(account, config):
    make(config, f"skills/synced/{account}pdf/SKILL.md", f"skills/synced/{account}pdf/forms/SKILL.md")

    assert seen(discovery.installed()) == [("anthropic-skills:pdf", "skill", "personal")]
    assert discovery.find("pdf", discovery.installed()) == discovery.at(config / f"skills/synced/{account}pdf")


def test_a_managed_skill_outranks_a_personal_one(config, home, monkeypatch):
    monkeypatch.setattr(paths, "managed_dir", lambda: home / "managed")
    make(home, "managed/.claude/skills/a/SKILL.md", ".claude/skills/a/SKILL.md")

    winner = discovery.find("a", discovery.installed())

    assert (winner.scope, winner) == ("managed", discovery.at(home / "managed/.claude/skills/a"))


def test_the_nearest_level_wins_and_other_repositories_are_left_out(project):
    make(
        project, ".git/HEAD", ".claude/commands/a.md", "api/.claude/commands/a.md", "api/web/.claude/skills/b/SKILL.md"
    )
    make(
        project, "api/other/.git/HEAD", "api/other/.claude/skills/c/SKILL.md", "api/fixtures/.claude/skills/d/SKILL.md"
    )

    found = discovery.installed(project / "api")

    assert [(each.name, each.nested) for each in found] == [("a", ""), ("a", ""), ("b", "web")]
    assert discovery.find("a", found).root == project / "api/.claude/commands"
