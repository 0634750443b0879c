"""Claude Code and this library agree on what is loaded, under which name, and with what description."""

import json
import re

from abstract.skill import discovery, listing
from support.repos import write
from support.scripted_api import say

FIRST_LINE = "First line"
UNLISTED = None


def skill(header, body=f"# {FIRST_LINE}\n"):
    return f"---\n{header}\n---\n{body}"


# What a plugin's skill is listed with. Where that is FIRST_LINE, only a project's is listed, by its first line.
CASES = {
    "colon": (skill("description: Use when: x"), "Use when: x"),
    "bracket": (skill("description: [a] and b"), "[a] and b"),
    "star": (skill("description: *bold* text"), "*bold* text"),
    "tab": (skill("description: a\nmetadata:\n\tk: v"), "a"),
    "bom": ("\ufeff" + skill("description: a"), "a"),
    "crlf": (skill("description: a: b").replace("\n", "\r\n"), "a: b"),
    "no-name": (skill("description: a"), "a"),
    "odd-name": (skill("name: Odd Name!\ndescription: a"), "a"),
    "other-name": (skill("name: alias\ndescription: a"), "a"),
    "empty-body": (skill("description: a", ""), "a"),
    "duplicate": (skill("description: a\ndescription: b"), "b"),
    "hash": (skill("description: fix issue #12 now"), "fix issue"),
    "dashes": (skill("description: a --- b"), "a"),
    "unindented": (skill("disable-model-invocation: true\ndescription: a\nb"), FIRST_LINE),
    "colon-below": (skill("description: a\n  b: c"), FIRST_LINE),
    "open-quote": (skill('description: "a'), FIRST_LINE),
    "past-quote": (skill('description: "a" and b'), FIRST_LINE),
    "unindented-quote": (skill('description: "a\nb"'), FIRST_LINE),
    "list": (skill("description:\n  - a\n  - b"), FIRST_LINE),
    "no-description": (skill("name: no-description"), FIRST_LINE),
    "empty-description": (skill("description:"), FIRST_LINE),
    "no-frontmatter": (f"# {FIRST_LINE}\n", FIRST_LINE),
    "blank-line": ("\n" + skill("description: a"), "---"),
    "unclosed": ("---\ndescription: a\n", "---"),
    "misspelt": (skill("description: a\nwhen-to-use: b"), "a"),
    "nonsense": (skill("description: a\nmodel: x\ncontext: x\neffort: x\nallowed-tools: X", "[a](b)\n" * 3000), "a"),
    "lower-case": (skill("description: a"), UNLISTED),
    "too-deep": (skill("description: a"), UNLISTED),
    "twin": (skill("description: the skill"), "the skill"),
    "when": (skill("description: <a>\nwhen_to_use: b"), "&lt;a&gt; - b"),
    "folded": (skill("description: |\n  a\n\n  b"), "a b"),
    "long": (skill("description: " + "x" * 1600), "x" * 1535 + "…"),
    "hidden": (skill("description: a\ndisable-model-invocation: true"), UNLISTED),
    "paths": (skill("description: a\npaths: '*.py'"), "a"),
}
PLACES = {"lower-case": "lower-case/skill.md", "too-deep": "group/too-deep/SKILL.md"}


def test_the_listing_is_as_we_predict_for_every_kind_of_frontmatter(host, home, project):
    write(home / "kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    expected = {}
    for root, prefix in ((project / ".claude", ""), (home / "kit", "kit:")):
        write(root / "commands/twin.md", skill("description: the command"))
        for name, (text, description) in CASES.items():
            write(root / "skills" / PLACES.get(name, f"{name}/SKILL.md"), text)
            expected[prefix + name] = UNLISTED if prefix and description in (FIRST_LINE, "---") else description
    expected.update({"kit:twin": "the command", "paths": UNLISTED})
    host.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "100000"

    sent = host.session("hello", turns=[say("ok")], plugins=[home / "kit"]).requests[-1].text

    lines = {match[1]: match[0] for match in re.finditer(r"(?m)^- (\S+)(?: \(\S+\))?: .*", sent)}
    found = discovery.under([project, home / "kit"])
    ours = {name: discovery.find(name, found) for name in expected}
    assert {name: listing.entry(ours[name]) for name in ours} == {name: lines.get(name, "") for name in ours}
    assert {name: listing.description(ours[name]) or UNLISTED for name in ours} == expected


def test_installed_components_have_the_hosts_names(host, home, project):
    manifests = {
        "plain": {},
        "custom": {"skills": ["./more"], "commands": "./own", "agents": ["./crew/z.md"]},
        "off": {},
    }
    entries = [{"name": name, "source": f"./{name}"} for name in manifests]
    entries.append({"name": "picked", "source": "./", "strict": False, "skills": ["./skills/a"]})
    shop = home / "shop"
    write(
        shop / ".claude-plugin/marketplace.json", json.dumps({"name": "s", "owner": {"name": "o"}, "plugins": entries})
    )
    for name, manifest in manifests.items():
        write(shop / name / ".claude-plugin/plugin.json", json.dumps({"name": name, **manifest}))
    for root in (project / ".claude", shop, *(shop / name for name in manifests)):
        for file in ("skills/a/SKILL.md", "skills/v1.2/SKILL.md", "more/m/SKILL.md", "commands/x/y.md", "own/k.md"):
            write(root / file, skill("description: Ours."))
        write(root / "agents/sub/file.md", skill("name: named\ndescription: Ours."))
        write(root / "agents/nameless.md", skill("description: Ours."))
        write(root / "agents/broken.md", skill('name: broken\ndescription: "Ours'))
        write(root / "crew/z.md", skill("name: z\ndescription: Ours."))
    for entry in entries:
        host.install(shop, entry["name"])
    assert host.run("claude", "plugin", "disable", "off@s").returncode == 0
    host.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "100000"

    sent = host.session("hello", turns=[say("ok")]).requests[-1].text

    offered = set(re.findall(r"(?m)^- (\S+): (Ours\.|Agent from \w+ plugin)", sent))
    assert offered == {(c.name, text) for c in discovery.installed(project) if (text := listing.description(c))}
    assert {"plain:v1-2", "custom:m", "custom:k", "picked:a", "plain:sub:named", "x:y"} < dict(offered).keys()
