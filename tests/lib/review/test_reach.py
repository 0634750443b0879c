"""Whether it loads, and whether what it calls is there."""

import json

import pytest

from abstract.review import engine
from abstract.skill import discovery
from support.repos import write
from support.reviews import GOOD, HEADER, PROSE, make_skill

END = GOOD.count("\n") + 1


def faults(project, name="merge-pdf"):
    [review] = [each for each in engine.review_all(discovery.under([project]))[0] if each.name == name]
    found = [finding for finding in review.findings if finding.severity != "note"]
    assert review.score < 8 or not review.has_error
    return found


def skill(project, keys="", text=""):
    make_skill(
        project / ".claude/skills", GOOD.replace("---\n#", f"{keys}\n---\n#" if keys else "---\n#") + text + "\n"
    )
    return [(finding.rule, finding.severity) for finding in faults(project)]


def agent(project, keys):
    write(project / ".claude/agents/merge-pdf.md", GOOD.replace("---\n#", f"{keys}\n---\n#"))
    return [(finding.rule, finding.severity) for finding in faults(project)]


@pytest.fixture
def library(project):
    make_skill(project / ".claude/skills", HEADER.replace("merge-pdf", "splitter"), "split-pdf")
    make_skill(project / ".claude/skills", "---\ndescription: d\ndisable-model-invocation: true\n---\n", "sign-pdf")
    write(project / ".claude/agents/page-counter.md", "---\nname: page-counter\ndescription: d\n---\n")
    write(project / ".claude/commands/pdf/crop.md", "Crop it.")
    return project


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("Invoke the `stamp-pdf` skill.", "error"),
        ('Call Skill(skill: "stamp").', "error"),
        ("Use the sign-pdf skill last.", "error"),
        ("Launch the `page-weigher` agent.", "error"),
        ('```\nAgent(subagent_type: "weigher")\n```', "error"),
        ("4. Run `/stamp-pdf`.", "warning"),
        ("4. Run `/sign-pdf`.", "warning"),
        ("See `/pdf:rotate`.", "warning"),
        ("Use the `split-pdf` skill, the `splitter` skill or /pdf:crop, then run `/compact`.", None),
        ('Launch the `page-counter` agent, with `subagent_type: "explore"` as its helper.', None),
        ("Tell the user to run `/sign-pdf`.", None),
        ("Use the `other-plugin:stamp` skill.", None),
        ("Use the `stamp-pdf` skill if it is installed.", None),
        ("For example, use the `stamp-pdf` skill.", None),
        ("Call `/health-check`, the endpoint, and use a read-only agent.", None),
    ],
)
def test_calls(library, text, severity):
    assert skill(library, text=text) == [("broken-call", severity)] * bool(severity)


def test_a_personal_skill_can_be_called_and_an_overridden_one_cannot(library, config):
    make_skill(config / "skills", name="stamp-pdf")
    write(library / ".claude/settings.json", json.dumps({"skillOverrides": {"split-pdf": "off"}}))
    skill(library, text="Use the `stamp-pdf` skill.\nUse the `split-pdf` skill.")
    assert [(f.line, "skillOverrides" in f.message) for f in faults(library)] == [(END + 1, True)]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("tools: read, grep, bash", [("unknown-tool", "error")]),
        ("tools: [codebase, editFiles]", [("unknown-tool", "error")]),
        ("tools: Read, run_shell_command", [("unknown-tool", "warning")]),
        ("tools: Read, Edit, MultiEdit, LS, Task, Bash(git log:*), mcp__a__b", []),
        ("skills: [split-pdf]", []),
        ("skills: stamp-pdf, sign-pdf", [("broken-call", "error")] * 2),
    ],
)
def test_an_agents_keys(library, keys, expected):
    assert agent(library, keys) == expected


@pytest.mark.parametrize(
    ("keys", "text", "expected"),
    [
        ("", "!`qpdf --check a.pdf`", [("ungranted-shell", "error")]),
        ("", "```markdown\nPages: !`qpdf --check a.pdf`\n```", [("ungranted-shell", "error")]),
        ("allowed-tools: Bash(qpdf:*)", "!`qpdf --check a.pdf && gh pr view`", [("ungranted-shell", "error")]),
        ("allowed-tools: Read, Bash(qpdf --check *)", '!`qpdf --check "a.pdf" | head -1`', []),
        ("allowed-tools: Bash", "!`qpdf --check a.pdf`", []),
        ("", "!`git status --short` and `echo hi !` or `qpdf a`", []),
        ("user-invocable: false\ndisable-model-invocation: true", "", [("unreachable", "error")]),
        ("context: fork", "Get the order with AskUserQuestion.", [("fork-asks", "error")]),
        ("context: fork", "Never use AskUserQuestion, and do not wait for the user.", []),
        ("context: fork\nagent: weigher", "", [("broken-call", "error")]),
        ("", "The fee is $1 per row, or $2 per page.", [("substituted-argument", "warning")]),
        ("", "Merge $1 into $2.", []),
        ("", '```bash\n#!/bin/sh\nout="${1:-out.pdf}"\n```', []),
    ],
)
def test_a_skills_keys_and_what_the_host_runs(project, keys, text, expected):
    assert skill(project, keys, text) == expected


def test_the_settings_can_grant_an_inline_command(project):
    write(project / ".claude/settings.json", json.dumps({"permissions": {"allow": ["Bash(qpdf *)"]}}))
    assert skill(project, text="!`qpdf --check a.pdf`") == []


def test_strays_are_found_with_their_callers_and_shared_files_are_not(project):
    skills = project / ".claude/skills"
    for name in ("archive.md", "README.md", "house-style.md", "draft/notes.md", "tool/run.sh", "_shared/a.md"):
        write(skills / name, PROSE)
    skill(project, text="Use the `archive` skill, and read `../house-style.md`.")

    strays = {c.name: c.misplaced for c in discovery.under([project]) if c.misplaced}

    assert strays == {"archive": "loose-file", "draft": "no-skill-file", "tool": "no-skill-file"}
    assert strays == {c.name: c.misplaced for c in discovery.installed(project) if c.misplaced}
    assert [(f.rule, f.line) for f in faults(project)] == [("broken-call", END)]
    assert faults(project, "archive")[0].message.endswith("though it is used by `merge-pdf`")
    assert [f.rule for f in faults(project, "tool")] == ["misplaced-skill"]


def test_a_folder_with_no_skill_file_is_reviewed_by_its_path_or_name(job, project):
    write(project / ".claude/skills/tool/run.sh", "")
    for given in ("tool", ".claude/skills/tool"):
        assert [f["rule"] for f in job("review", given, "--json").json["skills"][0]["findings"]] == ["misplaced-skill"]


def test_test_data_the_bin_and_other_checkouts_hold_no_live_skills(project):
    for folder in ("test/fixtures/skills", ".claude/skills/.trash", ".claude/worktrees/x/.claude/skills"):
        make_skill(project / folder)
    make_skill(project / ".claude/skills", name="fixtures")

    assert [component.name for component in discovery.under([project])] == ["fixtures"]
    assert len(discovery.under([project / "test/fixtures"])) == 1


def test_no_cure_takes_a_called_skill_from_the_model(library):
    skill(library, text="Use the `split-pdf` skill.")
    [budget] = [f for f in engine.review_all(discovery.under([library]), listing_budget=10)[1] if "budget" in f.rule]
    assert "merge-pdf" in budget.cure
    assert "split-pdf" not in budget.cure


def test_another_hosts_files_are_not_held_to_this_ones_names(project):
    write(project / ".github/agents/merge-pdf.md", GOOD.replace("---\n#", "tools: [codebase]\n---\n#"))
    assert faults(project) == []
