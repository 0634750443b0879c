import json
import subprocess

import pytest

from abstract import schemas
from abstract.skill import frontmatter
from support.curating import SKILL, WORDINGS, asked, installed, printed, session, stumbled, weekly_report
from support.repos import commit_all, git, snapshot, write


@pytest.fixture
def candidate(config, project, found):
    weekly_report(config, project)
    return found()["new_skills"][0]["id"]


@pytest.fixture
def idle(config, project):
    installed(project / ".claude", "fax", "Sends a fax.")
    installed(config, "telex", "Sends a telex.")
    for day in (1, 2, 3):
        session(config, project, day).user("hello")
    return project / ".claude/settings.local.json"


def test_a_skill_is_previewed_committed_followed_and_undone(config, project, job, found, draft, apply, candidate):
    write(project / "README.md", "A shop.\n")
    commit_all(project)
    drafted = draft(SKILL, "skill", candidate)
    assert "+name: stock-report" in drafted.out and "Left out" not in drafted.out
    assert job("curate_apply", printed(drafted, "Draft")).code == 0
    assert not (project / ".claude").exists()

    change = apply(drafted, "--commit")

    assert git(project, "show", "HEAD:.claude/skills/stock-report/SKILL.md") == SKILL.strip()
    assert "discontinued" not in git(project, "log", "-1")
    assert (found()["new_skills"], found()["missed"]) == ([], [])
    session(config, project, -0.1).user(WORDINGS[0]).invoked("stock-report").say()
    asked(config, project, -0.2, WORDINGS[1])
    verdicts = job("verdicts", "--json").json
    assert schemas.problems("verdicts", verdicts) == verdicts["changes"] == []
    assert [(each["verdict"], each["uses"], each["again"]) for each in verdicts["curated"]] == [("used", 1, 1)]

    assert job("undo", change, "--yes", "--commit").code == 0
    assert not (project / ".claude").exists()
    assert (git(project, "status", "--short"), job("verdicts", "--json").json["curated"]) == ("", [])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("name: stock-report", "name: ../outside", "needs a `name`"),
        ("name: stock-report", "name: simplify", "already"),
        ("<week>", "[redacted]", "where a secret was"),
        ("# Publish the stock report", "# Publish\n\nSee [more](references/more.md).", "references/more.md"),
        (
            SKILL.split("\n")[2],
            "description: Handles figures for the warehouse. Use when inventory comes up.",
            "their own",
        ),
    ],
)
def test_a_skill_that_falls_short_is_refused(project, draft, candidate, old, new, said):
    text = SKILL.replace(old, new)
    result = draft(
        text.replace("name: stock-report", "name: figures") if said == "their own" else text, "skill", candidate
    )

    assert (result.code, said in result.err, "Draft:" in result.out) == (1, True, False)


def test_what_the_draft_drops_is_said(draft, candidate):
    result = draft(SKILL.replace("Leave out discontinued products, then run", "Run"), "skill", candidate)

    assert 'keep saying it: "Leave out discontinued products"' in result.out


def test_consent_is_not_spent_on_files_that_changed_since(project, job, draft, candidate):
    digest = printed(draft(SKILL, "skill", candidate), "Draft")
    mine = installed(project / ".claude", "stock-report", "Mine.")

    assert job("curate_apply", digest, "--yes").code != 0
    assert "Mine." in mine.read_text()


def test_skills_go_off_together_and_come_back_though_the_host_rewrote_the_file(
    config, project, job, found, draft, apply, idle
):
    original = b'\xef\xbb\xbf{\r\n    "theme": "dark"\r\n}\r\n'
    (config / "settings.json").write_bytes(original)
    skills = snapshot(project / ".claude/skills")

    change = apply(draft("", "switch-off"), "--commit")

    assert json.loads(idle.read_text()) == {"skillOverrides": {"fax": "off"}}
    assert b'\r\n        "telex": "off"\r\n' in (config / "settings.json").read_bytes()
    assert (found()["unused"], snapshot(project / ".claude/skills")) == ([], skills)
    idle.write_text(json.dumps({"permissions": {"allow": ["X"]}, "skillOverrides": {"fax": "off", "own": "off"}}))
    assert job("undo", change, "--yes").code == 0
    assert json.loads(idle.read_text()) == {"permissions": {"allow": ["X"]}, "skillOverrides": {"own": "off"}}
    assert (config / "settings.json").read_bytes() == original


@pytest.mark.parametrize("broken", ["{oops", "[]", '{"skillOverrides": []}'])
def test_settings_that_cannot_be_read_are_left_alone(draft, idle, broken):
    write(idle, broken)

    assert (draft("", "switch-off").code, idle.read_text()) == (1, broken)


def test_only_an_unused_skill_is_switched_off_and_a_kept_one_is_not_offered_again(job, found, draft, idle):
    job("curate", "--decline", "fax")

    assert [each["skill"] for each in found()["unused"]] == ["telex"]
    assert "not among the unused" in draft("", "switch-off", "deploy").err


def test_a_check_gives_its_advice_as_text_and_only_for_that_command(config, project, job, found, draft, apply):
    for day in (1, 2, 3):
        stumbled(config, project, day)
    advice = "Run `yarn` alone; it's $(touch made) not wrapped."
    change = apply(draft(advice, "check", found()["pitfalls"][0]["id"]))
    settings = project / ".claude/settings.local.json"
    (hook,) = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"]

    ran = [
        subprocess.run(hook["command"], shell=True, input=x, text=True, capture_output=True)
        for x in ("wrap yarn x", "ls")
    ]

    assert [(each.returncode, each.stderr) for each in ran] == [(2, advice), (0, "")]
    assert (job("undo", change, "--yes").code, list(project.iterdir())) == (0, [])


def test_a_rule_must_be_for_some_paths(config, project, found, draft, apply):
    for day in (1, 2, 3):
        stumbled(config, project, day)
    pitfall = found()["pitfalls"][0]["id"]

    assert "CLAUDE.md" in draft("Run yarn alone.\n", "rule", pitfall).err
    apply(draft('---\npaths:\n  - "web/**"\n---\n\nRun yarn alone.\n', "rule", pitfall))
    assert [path.name for path in (project / ".claude/rules").iterdir()] == [f"web-{pitfall[:4]}.md"]


def test_a_description_is_tried_on_the_neighbours_requests_and_exports_cases(config, project, found, draft, apply):
    path = installed(project / ".claude", "stock-report", ">-\n  Inventory\n  figures.", header="license: MIT\n")
    installed(project / ".claude", "payroll", "Handles wages.")
    weekly_report(config, project)
    for day, prompt in enumerate(["send the monthly salary sheet", "monthly salary sheet, please"]):
        session(config, project, day + 1).user(prompt).invoked("payroll").say()
    miss, good = (
        found()["missed"][0]["id"],
        "Gives inventory figures. Use when asked to publish the weekly stock report.",
    )

    assert "from payroll" in draft(f"{good} Also the monthly salary sheet.", "description", miss).err
    apply(draft(good, "description", miss))

    assert f'description: "{good}"\nlicense: MIT\n' in path.read_text()
    kinds = sorted(case.parent.name.rpartition("-")[0] for case in project.rglob("case.yaml"))
    assert (kinds, found()["missed"]) == (["near-miss"] * 2 + ["trigger"] * 3, [])


def test_a_merge_rewrites_one_and_switches_the_other_off(project, found, draft, apply):
    same = "Merges PDF files and keeps their bookmarks. Use when asked to combine several PDF documents."
    kept, other = (installed(project / ".claude", name, same) for name in ("join-pdf", "merge-pdf"))
    merged = f"{kept.read_text()}\nKeep the page order.\n"

    apply(draft(merged, "merge", found()["overlaps"][0]["id"], "--skill", "join-pdf"))

    assert (kept.read_text(), other.exists(), found()["overlaps"]) == (merged, True, [])
    assert json.loads((project / ".claude/settings.local.json").read_text()) == {"skillOverrides": {"merge-pdf": "off"}}


def test_a_skill_that_git_took_out_is_offered_again(project, job, found, draft, apply, candidate):
    write(project / "README.md", "A shop.\n")
    commit_all(project)
    apply(draft(SKILL, "skill", candidate), "--commit")

    git(project, "revert", "--no-edit", "HEAD")

    assert ([each["id"] for each in found()["new_skills"]], job("verdicts", "--json").json["curated"]) == (
        [candidate],
        [],
    )


@pytest.mark.parametrize("text", ["Export it.\n", "---\r\nname: stock-report\r\n---\r\nExport it.\r\n"])
def test_a_skill_with_no_description_gets_one(config, project, found, draft, apply, text):
    path = project / ".claude/skills/stock-report/SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_bytes(text.encode())
    weekly_report(config, project)
    good = "Use when asked to publish the weekly stock report: figures."

    apply(draft(good, "description", found()["missed"][0]["id"], "--no-cases"))

    parsed = frontmatter.parse(path.read_text())
    assert (parsed.text("description"), parsed.body.strip(), list(project.rglob("*.yaml"))) == (good, "Export it.", [])


def test_the_requests_that_a_missing_skill_was_made_for_are_not_its_misses(config, project, found, draft, apply):
    for made in weekly_report(config, project):
        made.user("hello").ask("Skill", skill="stock-report").result("Unknown skill: stock-report", error=True)

    apply(draft(SKILL, "skill", found()["pitfalls"][0]["id"]))

    assert found("--all")["ranked"] == []


def test_a_skill_that_git_ignores_is_said_to_stay_uncommitted(project, job, draft, candidate):
    write(project / ".gitignore", "/.claude/\n")
    head = commit_all(project)

    drafted = draft(SKILL, "skill", candidate)
    applied = job("curate_apply", printed(drafted, "Draft"), "--commit", "--yes")

    assert "Git ignores .claude/skills/stock-report/SKILL.md" in drafted.out
    assert (applied.code, applied.err, git(project, "rev-parse", "HEAD")) == (0, "", head)
    assert (project / ".claude/skills/stock-report/SKILL.md").read_text() == SKILL
