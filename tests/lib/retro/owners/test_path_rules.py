import json
import random

import pytest

from abstract.retro.datasets import tsv
from abstract.retro.owners import path_rules
from support.repos import write

CASES = """agents/a.md 1 self; skills/a/b/SKILL.md 1 self; .claude/agents/a.md 1 self; hooks/lib/a.sh 1 self
skills/a/scripts/b.sh 1 self; scripts/a_test.sh 15 qa-engineer; .context/planning-0.md 2 product-manager
.context/analyzing-0.md 3 software-architector; .context/coordination-1.md 4 team-lead
.context/development-0.md 5 developer; .context/developer-review-0.md 6 technical-lead
.context/security-review-0.md 7 security-reviewer; .context/testing-0.md 8 qa-engineer
.context/documentation-0.md 9 technical-writer; .context/release-0.md 10 release-engineer
.context/complete-summary-0.md 11 project-manager; .context/retrospective-0.md 12 stakeholder
src/a/b.c 13 developer; src/a.json 13 developer; cmd/main.go 13 developer; README.md 14 technical-writer
docs/a/b.png 14 technical-writer; src/test/A.kt 15 qa-engineer; pkg/test_a.py 15 qa-engineer
web/a.spec.tsx 15 qa-engineer; .claude-plugin/plugin.json 16 workflow-engineer; api/go.mod 16 developer
.context/incident-0.md 17 none; notes/a.md 17 none; a.xyz 17 none"""


@pytest.mark.parametrize("case", CASES.replace("\n", "; ").split("; "))
def test_the_default_table(case):
    path, rule, owner = case.split()
    target = {"self": path, "none": ""}.get(owner, f"agents/{owner}.md")
    assert path_rules.owner_of(path, path_rules.DEFAULTS, None)[:2] == (int(rule), target)


def test_an_owner_in_another_folder_and_a_skills_own_files():
    context = {".claude/agents/developer.md", "skills/a/SKILL.md"}
    assert path_rules.owner_of("src/a.c", path_rules.DEFAULTS, context)[:2] == (13, ".claude/agents/developer.md")
    assert path_rules.owner_of("skills/a/references/b.md", path_rules.DEFAULTS, context)[:2] == (1, "skills/a/SKILL.md")


def test_kept_rows_and_logged_discards(job, project, monkeypatch):
    monkeypatch.setenv("LOG_OUT", str(write(project / "log", "before\n")))
    write(project / "set", "\ufeffagents/cook.md\r\n\r\n")
    table = "\ufeffsrc/a b.c\t\t2\r\n\r\nREADME.md\t1\t0\r\nx.raw\t1\t0\r\n.context/logs/a\t1\t0\r\nsrc/i.png\t-\t-"
    write(project / "changes", table)
    result = job("map_and_filter", "--context-set=set", "--changes=changes", "--dv-agent=agents/cook.md")
    assert result.out == "src/a b.c\t13\tagents/cook.md\t0\t2\n"
    assert (project / "log").read_text().splitlines()[2:] == [
        "## Out-of-Context Discards",
        "- DISCARD README.md  reason: out-of-context-target:agents/technical-writer.md",
        "- DISCARD x.raw  reason: rule-17-no-match",
        "- DISCARD .context/logs/a  reason: early-filter (logs/errors/self-improvement)",
        "- DISCARD src/i.png  reason: binary",
    ]


def test_a_projects_rules_come_first(job, project):
    own = [{"paths": ["src/gen/*"], "owner": "discard"}, {"paths": "*.sql", "owner": "dba", "rule": 13}]
    settings = write(project / ".abstract/settings.json", json.dumps({"retro": {"rules": own}}))
    write(project / "set", "agents/dba.md\nagents/developer.md\n")
    write(project / "changes", "src/gen/a.c\t1\t1\nsrc/a.sql\t1\t1\n")
    flags = ("--context-set=set", "--changes=changes")
    assert job("map_and_filter", *flags).out == "src/a.sql\t13\tagents/dba.md\t1\t1\n"

    settings.write_text('{"retro": {"rules": [{"paths": [3]}]}}')
    assert "entry 1 of the setting retro.rules" in job("map_and_filter", *flags).err


def test_any_name_survives_a_table(project):
    chance = random.Random(6)
    names = ["".join(chance.choices('a \t\n\r"\\é7\udcff\x1b', k=chance.randint(1, 8))) for _ in range(300)]
    table = write(project / "table", tsv.render((name, 1) for name in names))
    assert [row.cells["path"] for row in tsv.read(str(table), ("path", "added"))] == names
