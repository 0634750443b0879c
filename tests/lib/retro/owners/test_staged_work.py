"""A staged worktask: a ledger, trailers, reports and an audit log."""

import json

import pytest

from abstract.retro.owners import staged_work
from support import ROOT
from support.repos import commit_all, git, write
from support.sessions_at_work import Session, user_edits
from support.staged_work import LEDGER, audit_log, jamkit

TASKS = LEDGER["tasks"]


@pytest.fixture
def plugin(home, config):
    """Installed from git, so that its cached copy is the one that runs."""
    cache, clone = jamkit(config / "plugins/cache/jams/jamkit/1.0.0"), jamkit(config / "plugins/marketplaces/jams")
    write(
        config / "plugins/installed_plugins.json",
        json.dumps({"plugins": {"jamkit@jams": [{"installPath": str(cache)}]}}),
    )
    known = {"jams": {"source": {"source": "git", "url": "https://example.com/j.git"}, "installLocation": str(clone)}}
    write(config / "plugins/known_marketplaces.json", json.dumps(known))
    return cache


@pytest.fixture
def delivered(project, plugin):
    write(project / ".gitignore", ".context/\n")
    commit_all(project, "Earlier work\n\nAgent: jamkit:qa-engineer")
    commit_all(project, "By hand")
    write(project / ".context/state.json", json.dumps(LEDGER))
    write(project / ".context/planning-0.md", "---\nmetadata:\n  agent: 'jamkit:product-manager'\n---\nPlan.\n")
    audit_log(project)
    commit_all(project, "feat: review\n\nAgent: jamkit:technical-lead\nStage: DR")
    write(project / "src/jar one.py", "fill()\nshut()\n")
    write(project / "README.md", "Jam.\n")
    return commit_all(project, "feat: jars\n\nAgent: jamkit:cook\nStage: DV")


@pytest.fixture
def detect(job, home, monkeypatch):
    monkeypatch.setenv("DIFF_OUT", str(home / "out.diff"))
    monkeypatch.setenv("LOG_OUT", str(home / "out.log"))
    return lambda *arguments: job("detect_user_changes", *arguments)


@pytest.mark.parametrize(
    "state", [LEDGER, TASKS, list(TASKS.values()), {"stages": TASKS}, {"tasks": [*TASKS.values(), 3]}]
)
def test_every_shape_of_ledger(project, state):
    ledger = staged_work.read_ledger(write(project / "state.json", "\ufeff" + json.dumps(state)))
    assert (ledger.refs, ledger.dv_agent) == (["jamkit:cook", "jamkit:stir", "jamkit:seal"], "jamkit:cook")


def test_the_context_set_comes_from_all_sources(job, project, delivered):
    write(project / ".claude/skills/alpha/SKILL.md", "Write it.")
    Session(project).prompt().load("alpha").stop()
    with open(project / ".context/logs/audit.jsonl", "a") as log:
        log.write('junk\n[1]\n{"actor": "hook:../../absent", "metadata": {"via": "*.sh"}}\n')
    result = job("build_context_set")
    assert result.out.split() == [
        ".claude/skills/alpha/SKILL.md",
        "agents/cook.md",
        "agents/product-manager.md",
        "agents/technical-lead.md",
        "commands/stir.md",
        "hooks/guard.sh",
        "skills/seal/SKILL.md",
        "skills/seal/scripts/lid.sh",
    ]
    assert "skipped 2 lines" in result.err


def test_the_inputs_can_be_named(job, home, monkeypatch):
    tasks = {"DV0": {"status": "completed", "metadata": {"agent": "corpflow:cook", "embedded_commands": "other:stir"}}}
    monkeypatch.setenv("LEDGER_JSON", str(write(home / "ledger.json", json.dumps(tasks))))
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(jamkit(home / "kit")))
    monkeypatch.setenv("BASELINE_SHA", "nonesuch")
    assert job("build_context_set")[:2] == (0, "agents/cook.md\n")


def test_a_former_name_means_the_plugin_that_the_project_is(project, retrospect):
    jamkit(project)
    commit_all(project, "feat: jars\n\nAgent: corpflow:cook")
    assert [each["name"] for each in retrospect()["participants"]] == ["jamkit:cook"]


def test_committed_staged_unstaged_and_new_edits_each_count_once(detect, project, home, delivered):
    write(project / "src/jar one.py", "fill()\nseal()\nshut()\n")
    commit_all(project, "fix(cook): Mine")
    write(project / "agents/a.md", "rule\n")
    commit_all(project, "feat(a): Apply self-improvement — tone\n\nAgent: abstract:prompt-engineer\nStage: ST")
    git(project, "mv", "README.md", "READ.md")
    write(project / "src/jar one.py", "fill()\nseal()\nlabel()\n")
    write(project / "new.txt", "new\n")
    write(project / "logo.png", b"\0")

    assert detect().out == "READ.md\t0\t0\nnew.txt\t1\t0\nsrc/jar one.py\t2\t1\n"
    assert "@@ -2,1 +2,2 @@\n-shut()\n+seal()\n+label()\n" in (home / "out.diff").read_text()
    assert f"**Baseline SHA:** {delivered}" in (home / "out.log").read_text()
    assert "- DISCARD logo.png  reason: binary" in (home / "out.log").read_text()


def test_the_detectors_exit_codes(detect, project, home):
    assert detect().code == 1
    git(project, "init", "-q")
    assert detect().code == 2
    commit_all(project)
    assert [detect(ref).code for ref in ("nonesuch", "HEAD^{tree}", "HEAD")] == [2, 2, 0]
    assert (home / "out.log").read_text().endswith("Result: no-changes\n")


def test_the_path_rules_serve_where_the_author_is_unknown(retrospect, project, plugin, delivered):
    assert retrospect()["emptied_by"] == "changed_paths"
    user_edits(project / "src/jar one.py", "shut", "seal")
    user_edits(project / "README.md", "Jam", "Jelly")
    user_edits(project / ".context/planning-0.md", "Plan.", "Plan well.")
    user_edits(plugin / "hooks/guard.sh", "ok", "fine")

    found = retrospect()
    assert [(hunk["path"], hunk["rule"], hunk["file"]) for hunk in found["hunks"]] == [
        (".context/planning-0.md", 2, str(plugin / "agents/product-manager.md")),
        ("src/jar one.py", 13, str(plugin / "agents/cook.md")),
        ("hooks/guard.sh", 1, str(plugin / "hooks/guard.sh")),
    ]
    assert found["discards"] == [{"path": "README.md", "reason": "out-of-context-target:agents/technical-writer.md"}]
    assert found["worktask_id"] == "wt-7"
    assert [hunk["kind"] for hunk in retrospect("--target", "hooks")["hunks"]] == ["hook"]


def test_a_repository_that_is_the_plugin(retrospect, project):
    jamkit(project)
    audit_log(project)
    commit_all(project, "feat: kit\n\nAgent: jamkit:cook")
    for path, old in (("agents/cook.md", "Work"), ("commands/stir.md", "Work"), ("skills/seal/scripts/lid.sh", "ok")):
        user_edits(project / path, old, "Better")
    assert [hunk["target"] for hunk in retrospect()["hunks"]] == ["agents/cook.md", "skills/seal/scripts/lid.sh"]


def test_it_can_refuse_while_a_worktask_is_under_way(job, project):
    write(project / ".context/state.json", json.dumps({"tasks": {"DV0": {"status": "in_progress"}}}))
    assert [job("retrospect", *flags).code for flags in (["--unless-active"], [])] == [1, 0]


def test_our_own_agents_never_stand_for_a_ledgers(job, project, monkeypatch):
    tasks = {"ST0": {"status": "completed", "metadata": {"agent": "corpflow:stakeholder"}}}
    write(project / ".context/state.json", json.dumps(tasks))
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(ROOT))
    assert job("build_context_set")[:2] == (0, "")


def test_a_proposal_that_names_an_agent_does_not_make_it_take_part(project):
    for name in ("learnings.md", "abstract/learnings.md", "review-0.md"):
        write(project / ".context" / name, f"    agent: {name}\n")
    assert staged_work.refs_in_reports(project / ".context") == ["review-0.md"]


def test_the_diff_replaces_only_a_diff(detect, project, home, delivered):
    user_edits(project / "README.md", "Jam", "Jelly")
    assert [detect().code, detect().code] == [0, 0]
    notes = write(home / "out.diff", "# Notes\n")
    assert (detect().code, notes.read_text()) == (1, "# Notes\n")
