import json
import os
import re

import pytest

from abstract import schemas
from abstract.quality import loop
from support import ROOT
from support.quality import BODY, DESCRIPTION, make_skill, section, snapshot
from support.repos import write

INVALID = DESCRIPTION.replace("Use when", "Use when:")
MESSY = BODY.replace("## Steps", "### Steps") + "\nRun `python scripts\\merge.py`.\n"
LONG = MESSY + "".join(section(f"Examples {letter}", 220) for letter in "ABCD")
PLAN = re.search(r"(?s)````markdown\n(.*)````", (ROOT / "skills/quality-loop/SKILL.md").read_text())[1]


@pytest.fixture
def skill(project):
    folder = make_skill(project, INVALID, LONG)
    write(folder / "scripts/merge.py", "")
    return folder


@pytest.fixture
def improve(job):
    def run(path, *flags):
        result = job("quality_loop", path, "--json", *flags)
        assert schemas.problems("quality_loop", result.json) == []
        assert result.code == int(not all(entry["passed"] for entry in result.json["skills"]))
        return result.json["skills"][0]

    return run


def test_the_preview_is_what_yes_writes_and_a_second_run_changes_nothing(improve, job, skill, config):
    original = snapshot(skill)

    preview = improve(skill, "--min-score", 10)
    assert (snapshot(skill), snapshot(config / "skills")) == (original, {})

    done = improve(skill, "--min-score", 10, "--yes")
    assert (done["diff"], done["score"]) == (preview["diff"], preview["score"])
    assert [played["fixes"] for played in done["rounds"]] == [
        ["Repair the frontmatter", "Fix heading levels", "Use forward slashes in paths"],
        ["Move detail into references/", "Add a contents list"],
    ]
    assert done["before"] < done["score"] == job("review", skill, "--format", "json").json["skills"][0]["score"]

    written = snapshot(skill)
    assert (improve(skill, "--min-score", 10, "--yes")["rounds"], snapshot(skill)) == ([], written)

    for played in reversed(done["rounds"]):
        job("undo", played["change"], "--yes")
    assert snapshot(skill) == original


def test_above_the_threshold_only_the_frontmatter_is_repaired(improve, skill):
    result = improve(skill, "--min-score", 1)

    assert [played["fixes"] for played in result["rounds"]] == [["Repair the frontmatter"]]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_a_file_is_written_back_as_it_was_saved(improve, project, encoding, newline):
    path = make_skill(project, INVALID) / "SKILL.md"
    text = path.read_text().replace("\n", newline).rstrip()
    path.write_bytes(text.encode(encoding))

    improve(path, "--yes")

    assert path.read_bytes() == text.replace(INVALID, f'"{INVALID}"').encode(encoding)


def test_a_round_that_breaks_a_test_is_reverted_and_the_one_before_stays(improve, skill):
    result = improve(skill, "--min-score", 10, "--yes", "--test", "test ! -e references || { echo moved; exit 3; }")

    assert [played["state"] for played in result["rounds"]] == ["kept", "reverted"]
    assert (result["stopped"], result["tests"]["passed"]) == ("test_failed", True)
    assert result["rounds"][1]["tests"]["output"] == "moved\n(exit 3)"
    assert "references" not in result["diff"] + str(os.listdir(skill))
    assert f'"{INVALID}"' in (skill / "SKILL.md").read_text()


def test_nothing_is_kept_while_the_tests_fail_or_hang(improve, skill):
    original = snapshot(skill)

    result = improve(skill, "--yes", "--test", "sleep 60", "--test-timeout", 0.05)

    assert (result["tests"], snapshot(skill)) == ({"passed": False, "output": "(stopped after 0.05 s)"}, original)
    assert "failed before it and after it" in result["obstacles"][0]


def test_a_preview_runs_no_tests(improve, skill):
    assert improve(skill, "--test", "touch ran")["tests"] is None
    assert not (skill / "ran").exists()


def test_rounds_are_bounded(improve, skill, monkeypatch):
    monkeypatch.setattr(loop, "MAX_ROUNDS", 1)

    result = improve(skill, "--min-score", 10)

    assert (result["stopped"], len(result["rounds"])) == ("max_rounds", 1)


def test_a_plan_is_kept_only_if_it_gains(improve, project):
    skill = make_skill(project, "PDF helper.")
    write(project / "good.md", PLAN)
    write(project / "idle.md", PLAN.replace(DESCRIPTION, "PDF helper!"))
    write(project / "stale.md", PLAN.replace("PDF helper.", "Other words."))
    original = snapshot(skill)

    stops = [improve(skill, "--yes", "--plan", name)["stopped"] for name in ("idle.md", "stale.md")]
    assert (stops, snapshot(skill)) == (["no_gain", "refused"], original)

    assert improve(skill, "--yes", "--plan", "good.md")["passed"]
    assert DESCRIPTION in (skill / "SKILL.md").read_text()


def test_a_plan_may_fix_the_tests_and_gain_no_points(improve, job, project):
    skill = make_skill(project, "PDF helper.")
    write(project / "plan.md", PLAN.replace(DESCRIPTION, "PDF helper!"))

    flags = ("--plan", "plan.md", "--test", "grep -q 'helper!' SKILL.md")

    preview = job("preview", "quality_loop", skill, *flags, "--brief").json["skills"][0]
    result = improve(skill, "--yes", *flags)

    assert "+description: PDF helper!" in preview["diff"]
    assert ([played["state"] for played in result["rounds"]], result["tests"]["passed"]) == (["kept"], True)


def test_a_plan_that_is_read_only_in_part_is_refused(improve, project):
    write(project / "plan.md", f"{PLAN}\n## Later\n\n### 2. More\n**File**: SKILL.md\n")

    result = improve(make_skill(project, "PDF helper."), "--plan", "plan.md")

    assert (result["diff"], "is under no priority" in result["obstacles"][0]) == ("", True)


def test_locked_and_unreadable_skills_do_not_stop_the_others(job, project):
    locked = make_skill(project / "a", INVALID)
    (make_skill(project / "b") / "SKILL.md").write_bytes(b"\0\1")
    (make_skill(project / "c") / "SKILL.md").write_bytes(b"---\ndescription: caf\xe9: x\n---\n")
    (project / "d").symlink_to("nowhere")
    make_skill(project / "e", INVALID)
    write(project / ".abstract/settings.json", json.dumps({"locked": [str(locked)]}))

    result = job("quality_loop", ".", "--yes")

    assert result.code == 1
    assert "merge-pdfs is locked" in result.out
    assert "5 checked, 1 changed, 2 at 8.0 or more." in result.out


def test_a_section_with_a_dead_link_stays_and_the_others_move(improve, project):
    body = BODY + section("Examples", 280, "See [more](docs/gone.md).") + section("API reference", 280)

    improve(make_skill(project, body=body), "--min-score", 10, "--yes")

    assert os.listdir(project / "merge-pdfs/references") == ["api-reference.md"]


def test_nothing_moves_out_of_a_linked_file(improve, project):
    real = make_skill(project, INVALID) / "SKILL.md"
    (project / "link").mkdir()
    (project / "link/SKILL.md").symlink_to(real)

    result = improve("link", "--yes")

    assert result["diff"].count("+++ ") == result["diff"].count("+++ b/SKILL.md") == 1


def test_an_error_above_the_threshold_is_not_passed_over(job, project):
    make_skill(project / "a", body=BODY + "\nSee [forms](references/forms.md).\n")
    make_skill(project / "b")

    alone = job("quality_loop", "a", "--min-score", 5)
    assert "but with 1 error it does not work as written\n\nBlocking issues:" in alone.out
    assert "needs judgement" in alone.out
    assert re.findall(r"(?m)^(\w)/merge-pdfs.* missing-file", job("quality_loop", ".", "--min-score", 5).out) == ["a"]


def test_failing_tests_get_no_tick(job, project):
    result = job("quality_loop", make_skill(project), "--min-score", 5, "--yes", "--test", "false")

    assert (result.code, "✅ Quality" in result.out, "but the tests fail" in result.out) == (1, False, True)


def test_what_the_review_excludes_is_not_rewritten(job, project):
    ours, vendored = make_skill(project / "ours", INVALID), make_skill(project / "vendor", INVALID)
    write(project / ".abstract/settings.json", json.dumps({"review": {"exclude": ["vendor/"]}}))
    original = snapshot(vendored)

    job("quality_loop", ".", "--yes")

    assert (snapshot(vendored) == original, snapshot(ours) == original) == (True, False)


def test_a_plan_with_no_current_text_appends_and_creates(improve, project):
    skill = make_skill(project, "PDF helper.")
    added = "See [ranges](references/ranges.md).\n\n```bash\nqpdf --show-npages merged.pdf\n```"
    items = "".join(
        f"### {number}. Add\n**File**: {name}\n\n**Suggested**:\n````markdown\n{text}\n````\n\n"
        for number, name, text in ((2, "SKILL.md", added), (3, "references/ranges.md", "# Ranges"))
    )
    write(project / "plan.md", PLAN.replace("## Medium", f"{items}## Medium"))

    assert improve(skill, "--yes", "--plan", "plan.md")["obstacles"] == []
    assert (skill / "SKILL.md").read_text().endswith(f"{added}\n")
    assert (skill / "references/ranges.md").read_text() == "# Ranges\n"


def test_a_generated_skill_gets_only_line_fixes_and_in_its_template(improve, skill):
    original = snapshot(skill)
    template = write(skill / "SKILL.md.tmpl", original["SKILL.md"])

    improve(skill, "--min-score", 10, "--yes")

    assert snapshot(skill) == {**original, "SKILL.md.tmpl": template.read_bytes()}
    assert "### Steps" in template.read_text()
    assert "scripts/merge.py" in template.read_text()


def test_a_findings_own_replacement_is_made_unless_it_grants_a_tool(improve, project):
    body = BODY + "\nSee [forms](forms.md).\n\n```bash\nqpdf --list a.pdf | awk '{print $1}'\n```\n"
    skill = make_skill(project, f"{DESCRIPTION}\nallowed-tools: bash", body)
    write(skill / "references/forms.md", "# Forms\n")
    text = (skill / "SKILL.md").read_text()

    result = improve(skill, "--min-score", 10, "--yes")

    assert (skill / "SKILL.md").read_text() == text.replace("(forms.md", "(references/forms.md").replace("$1", "\\$1")
    assert [finding["rule"] for finding in result["findings"]] == ["unknown-tool"]
