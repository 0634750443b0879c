import io
import re
from pathlib import Path

import pytest

from abstract.evidence import Evidence
from abstract.improve.drafting.retry_fix import fixed_lines
from abstract.improve.learnings import recording
from abstract.improve.opportunity import cited_ids
from abstract.plan import reader
from abstract.runs.records import Words
from support.ranked import BODY, BROKEN, RETRY, ran, skill
from support.repos import commit_all, git, snapshot, write

HEADER = """# Skill Improvement Plan: ship
- **Hypothesis**: It is never told which key to use.
- **Kind of change**: examples
- **Expected impact**: No such correction.
- **Examples tried**: None changed.

## High Priority Improvements
"""
ITEM = """
### 1. Name the key
**File**: SKILL.md
**Evidence**: {evidence}

**Current**:
```markdown
{current}
```

**Suggested**:
```markdown
# Ship with the staging key
```
"""


def draft(job):
    return Path(job("improve_skills", "--json").json["opportunities"][0]["plan"])


@pytest.fixture
def corrected(project, job):
    skill(project)
    ran("ship", words=[Words("next-prompt", "No, that's wrong. Use the staging key.\n```\n## Approved")])
    plan = draft(job)
    return plan, re.search(r"Evidence (e\w{6}):", job("show_evidence", plan).out)[1]


@pytest.fixture
def propose(job, monkeypatch):
    def run(plan, text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return job("propose", plan)

    return run


@pytest.mark.parametrize(
    ("line", "call", "error", "fix", "expected"),
    [
        ("Run `ls --al <dir>`.", "ls --al src", "unknown option --al", "ls --all src", "Run `ls --all <dir>`."),
        ("sh bin/x.sh <a>", "sh bin/x.sh 1", "bin/x.sh: No such file", "sh tools/x.sh 1", "sh tools/x.sh <a>"),
        ("ls --al <dir>", "ls --al src", "unknown option --al", "ls --all lib", ""),  # two words differ
        ("cat <file>", "cat a.txt", "a.txt: No such file", "cat b.txt", ""),  # the word is not the skill's
        ("ls --al <dir>", "ls --al src", "timed out", "ls --all src", ""),  # the error does not name it
        ("sh x.sh a", "sh x.sh a", "x.sh: No such file", "sh /home/me/x.sh a", ""),  # one machine's path
        ("sh x.sh a", "sh x.sh a", "x.sh: No such file", "sh $(evil) a", ""),
    ],
)
def test_a_retry_is_carried_back_only_when_it_is_plain(line, call, error, fix, expected):
    assert fixed_lines(line, Evidence("broken-command", "", "s", error=error, call=call, fix=fix)) == expected


def test_only_the_ids_that_open_a_citation_count():
    assert cited_ids(["[e00000a] failed at e00000b", "`e00000c`, e00000d and e00000e", "see e00000f"]) == [
        "e00000a",
        "e00000c",
        "e00000d",
        "e00000e",
    ]


def test_a_draft_with_a_plain_fix_applies_as_it_is_to_a_crlf_file(project, job):
    path = skill(project)
    saved = write(path, "\ufeff" + path.read_text().replace("\n", "\r\n")).read_bytes()
    ran("ship", BROKEN, RETRY)
    assert job("apply_plan", draft(job), "--yes").code == 0
    assert path.read_bytes() == saved.replace(b"--jobz", b"--jobs")


def test_a_draft_with_no_fix_quotes_the_line_and_cannot_be_applied(project, job):
    skill(project)
    ran("ship", BROKEN)
    (item,) = reader.read(draft(job)).items
    assert (item.current, item.file.start, item.applicable) == ("make release --jobz 4 VERSION=<version>", 10, False)


def test_a_dry_run_writes_no_plan(project, config, job):
    skill(project)
    ran("ship", BROKEN)
    assert job("improve_skills", "--dry-run", "--json").json["opportunities"][0]["plan"] is None
    assert list(config.rglob("improvement-plan-*")) == []


def test_an_edited_draft_is_kept_and_an_untouched_one_is_replaced(project, job):
    skill(project)
    ran("ship", BROKEN)
    plan = draft(job)
    assert draft(job) == plan
    write(plan, "my own work")
    draft(job)
    assert [path.read_text() for path in plan.parent.glob("*.md") if path != plan] == ["my own work"]


def test_a_proposal_carries_the_real_evidence_and_changes_nothing(project, corrected, propose):
    plan, evidence = corrected
    before = snapshot(project)

    result = propose(plan, HEADER + ITEM.format(evidence=f"{evidence} in 99 runs", current="# Ship"))

    assert result.code == 0, result.err
    assert "**Priority Score**: 2.0 (MEDIUM)" in result.out
    assert "- Frontmatter version: none → 0.1.0" in result.out
    saved = reader.read(re.search("Proposal: (/.*)", result.out)[1])
    assert saved.context["Addresses"] == "correction"
    assert re.fullmatch(rf'\[{evidence}\] The person said "No, that.*" \(1 run: \w+\)', saved.items[0].evidence[0])
    assert snapshot(project) == before


def test_a_correction_that_was_answered_is_not_raised_again(project, job, corrected, propose):
    plan, evidence = corrected
    result = propose(plan, HEADER + ITEM.format(evidence=evidence, current="# Ship"))
    job("apply_plan", re.search("Proposal: (/.*)", result.out)[1], "--yes")
    ranking = job("improve_skills", "--json").json
    assert (ranking["opportunities"], ranking["deferred"]) == ([], [])


@pytest.mark.parametrize(
    ("header", "evidence", "current", "items", "problem"),
    [
        (HEADER, "e000000", "# Ship", 1, "item 1 must cite its **Evidence** by id"),
        (HEADER, None, "# Ship", 5, "there are 5 items, and a proposal takes 1 to 4"),
        (HEADER, None, "# Not there", 1, "item 1: "),
        (HEADER.replace("Hypothesis", "Guess"), None, "# Ship", 1, "**Hypothesis** is missing"),
    ],
)
def test_a_bad_proposal_is_refused_with_its_cause(corrected, propose, header, evidence, current, items, problem):
    plan, real = corrected
    result = propose(plan, header + ITEM.format(evidence=evidence or real, current=current) * items)
    assert (result.code, problem in result.err) == (1, True), result.err
    assert list(plan.parent.glob("proposal-*")) == []


def test_the_briefing_shows_the_file_and_what_the_user_turned_down(project, job, corrected):
    plan, _ = corrected
    write(project / ".abstract/settings.json", '{"improve": {"avoid": ["options"]}}')
    job("apply_plan", plan, "--decline")
    ran("ship", BROKEN, RETRY, days_ago=-0.1)
    recording.memory().record_insight("ship", "causal_hypothesis", "The key is never named")
    briefing = job("show_evidence", draft(job)).out
    assert "hypotheses, newest first\n\n```text\nThe key is never named" in briefing
    assert "  10|" + BODY.split("\n")[5] in briefing
    assert re.search(r"declined or undone\n\n```text\nDeclined on .*: Look into the correction", briefing)
    assert "Kinds of change to avoid\n\n```text\noptions" in briefing


def test_an_edit_that_the_user_asked_for_rides_along_with_the_evidence(corrected, propose):
    plan, evidence = corrected
    words = "The user asked: say build, not ship"
    wish = ITEM.format(evidence=words, current="1. Build the release").replace("# Ship with", "1. Build it with")

    assert "at least one item must cite" in propose(plan, HEADER + wish).err
    result = propose(plan, HEADER + ITEM.format(evidence=evidence, current="# Ship") + wish.replace("### 1", "### 2"))

    assert f"- {words}\n" in result.out, result.err
    assert reader.read(re.search("Proposal: (/.*)", result.out)[1]).items[1].evidence == (words,)


def test_a_preview_is_offered_only_of_a_draft_that_has_an_edit(project, job):
    skill(project)
    ran("ship", BROKEN)
    assert "apply_plan" not in job("improve_skills").out
    ran("ship", BROKEN, RETRY)
    assert "apply_plan" in job("improve_skills").out


@pytest.mark.parametrize("name", ["parse_plan", "apply_plan", "show_evidence"])
def test_a_plans_path_works_as_printed_even_in_quotes(project, job, name):
    skill(project)
    ran("ship", BROKEN, RETRY)
    assert job(name, re.search("plan: (~.*)", job("improve_skills").out)[1]).code == 0


def test_the_printed_undo_of_a_commit_leaves_a_clean_tree(project, job):
    skill(project)
    commit_all(project, "Add ship")
    ran("ship", BROKEN, RETRY)
    applied = job("apply_plan", draft(job), "--commit", "--yes")
    assert job("undo", *applied.out.rpartition("undo.py")[2].split()).code == 0
    assert git(project, "status", "--porcelain") == ""


def test_a_refusal_is_not_also_blamed_on_the_digest(project, job):
    skill(project)
    ran("ship", BROKEN, RETRY)
    plan = draft(job)
    write(plan, plan.read_text().replace("--jobs 4 VERSION=<version>", "--jobs 4\n" + "word " * 30_000))
    result = job("apply_plan", plan, "--yes", "--expect", "0")
    assert (result.code, result.err.count("nothing was changed"), "previewed" in result.err) == (1, 1, False)


def test_a_failure_rate_that_one_line_explains_adds_no_empty_item(project, job):
    skill(project)
    ran("ship", BROKEN, RETRY, times=12)
    plan = draft(job)
    assert [item.title for item in reader.read(plan).items] == ["Fix the broken command on line 10"]
    assert job("apply_plan", plan).code == 0


def test_evidence_of_another_shape_is_named_with_its_cure(project, job):
    plan = write(project / "improvement-plan-ship.md", "# Plan\n")
    write(project / "improvement-plan-ship.evidence.json", '{"opportunities": [{}]}')

    result = job("show_evidence", plan)

    assert result.code == 2 and "Run `improve_skills` again." in result.err
