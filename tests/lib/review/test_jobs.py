"""The three jobs, through their formats and files."""

import json

import pytest

from abstract import schemas
from abstract.plan import reader
from support.quality import snapshot
from support.repos import write
from support.reviews import GOOD, HEADER, make_skill

END = GOOD.count("\n") + 1
BROKEN = f"{GOOD}See [forms](forms.md).\n"


def test_json_follows_its_schema_however_the_path_is_given(job, project, monkeypatch):
    make_skill(project, BROKEN)
    make_skill(project, name="join-pdf")
    write(project / ".abstract/settings.json", '{"review": {"rules": {"name-mismatch": "warning"}}}')
    result = job("review", ".", "--format", "json")
    monkeypatch.chdir("/")

    assert job("review", project, "--json") == result
    assert schemas.problems("review", result.json) == []
    assert (result.code, result.json["summary"]["errors"], len(result.json["findings"])) == (1, 1, 2)


def test_text_gives_the_place_the_points_and_the_cure(job, project):
    make_skill(project, BROKEN)
    assert job("review", "merge-pdf").out.startswith(
        "merge-pdf  6.99/10 Needs fixing, 69.9/100 D+\n"
        f"  merge-pdf/SKILL.md:{END}: error: `forms.md` does not exist [missing-file, -3.01]\n"
        "      Add the file, or correct the path.\n"
    )


@pytest.mark.parametrize(
    ("flags", "settings", "code"),
    [
        ([], {}, 0),
        (["--strict"], {}, 1),
        (["--min-score", "9.9"], {}, 1),
        ([], {"min_score": 9.9}, 1),
        (["--min-score", "0"], {"min_score": 9.9}, 0),
        ([], {"profile": "portable"}, 1),
        ([], {"profile": "strict"}, 2),
        (["--min-score", "80"], {}, 2),
        ([], {"exclude": ["merge-*/"]}, 2),
    ],
)
def test_exit_codes(job, project, flags, settings, code):
    make_skill(project, GOOD.replace("Use when", "Use when:"))
    write(project / ".abstract/settings.json", json.dumps({"review": settings}))
    assert job("review", ".", *flags).code == code


def test_sarif_and_annotations_keep_odd_names_as_text(job, project):
    make_skill(project / "a b,c", f"{GOOD}[a](100%25[x.md) [b](100%25.md)\n")

    [run] = job("review", ".", "--format", "sarif").json["runs"]
    result = run["results"][-1]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "missing-file"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc/merge-pdf/SKILL.md", "uriBaseId": "SRCROOT"},
        "region": {"startLine": END},
    }
    assert job("review", ".", "--format", "github", "--min-score", 9).out.splitlines() == [
        "::error file=a b%2Cc/merge-pdf/SKILL.md,line=1,title=min-score::"
        "merge-pdf scores 6.99, below the minimum of 9.0.",
        f"::error file=a b%2Cc/merge-pdf/SKILL.md,line={END},title=missing-file::`100%2525.md` does not exist. "
        "Add the file, or correct the path.",
    ]


def test_a_baseline_survives_moved_lines_and_folders_but_shows_what_is_new(job, project):
    long = BROKEN + "".join(f"Page {number}.\n" for number in range(600))
    make_skill(project / "old", long)
    assert job("review", "old", "--write-baseline", "old/accepted.json").code == 0
    assert schemas.problems("review_baseline", json.loads((project / "old/accepted.json").read_text())) == []

    (project / "old").rename(project / "new")
    make_skill(project / "new", long.replace("# Merge PDFs", "Moved.\n\n# Merge PDFs") + "See [more](forms2.md).\n")
    result = job("review", "new", "--baseline", "new/accepted.json", "--json")

    assert [finding["message"] for finding in result.json["skills"][0]["findings"]] == ["`forms2.md` does not exist"]
    assert (result.code, result.json["summary"]["baselined"]) == (1, 3)


def test_a_baseline_is_never_written_over_another_file(job, project):
    make_skill(project)
    other = write(project / "package.json", "[]")
    assert job("review", ".", "--write-baseline", other).code == 2
    assert other.read_text() == "[]"


@pytest.mark.parametrize("name", ["SKILL.md", "scripts/__init__.py", "references/empty.md", "scripts", "new.md"])
def test_a_baseline_is_never_written_into_a_skill_by_mistake(job, project, name):
    folder = make_skill(project, references__empty_md="").parent
    write(folder / "scripts/__init__.py", "")
    original = snapshot(folder)

    result = job("review", ".", "--write-baseline", folder / name)

    assert (result.code, "is not a review baseline" in result.err, snapshot(folder)) == (2, True, original)


def test_a_baseline_may_fill_an_empty_file_and_replace_itself(job, project):
    make_skill(project, BROKEN)
    path = write(project / "accepted", "")
    assert [job("review", ".", "--write-baseline", path).code for _ in range(2)] == [0, 0]


def test_a_note_that_takes_many_points_comes_first_in_the_plan(job, project):
    thin = HEADER + "Merge the PDF files with qpdf, and keep their bookmarks and page labels.\n"
    job("review", make_skill(project, thin), "--out", "out")

    first, *others = reader.read(project / "out/improvement-plan-merge-pdf.md").items
    assert (first.priority, first.reason) == ("high", "Found by the rule `thin-instructions`.")
    assert {item.priority for item in others} == {"low"}


def test_out_writes_a_report_and_a_plan_that_applies(job, project):
    skill = make_skill(project, GOOD.replace("Use when", "Use when:").replace("## Steps", "#### Steps") + "[a](<b>.md)")
    before = job("review", skill, "--out", "out", "--json").json["skills"][0]

    report = (project / "out/quality-report-merge-pdf.md").read_text(encoding="utf-8")
    assert f"- **Overall Score**: {before['score100']:g}/100 ({before['grade']})" in report
    assert "### 4. Structural Integrity (25%)" in report
    plan = reader.read(project / "out/improvement-plan-merge-pdf.md")
    assert [(item.title, item.applicable) for item in plan.items] == [
        ("Repair the frontmatter", True),
        ("Fix heading levels", True),
    ]
    assert job("apply_plan", "out/improvement-plan-merge-pdf.md", "--yes").code == 0
    assert job("review", skill, "--json").json["skills"][0]["score"] == 10


def test_out_gives_advice_for_the_rest_and_keeps_namesakes_apart(job, project):
    make_skill(project / "a", BROKEN)
    make_skill(project / "b")
    job("review", "a", "b", "--out", "out")

    plan = reader.read(project / "out/improvement-plan-merge-pdf.md")
    assert [(item.priority, item.applicable, str(item.file)) for item in plan.items] == [
        ("high", False, f"SKILL.md:{END}:{END}")
    ]
    assert plan.expected_score["After High Priority"] == "100/100 (A+)"
    assert reader.read(project / "out/improvement-plan-merge-pdf-2.md").items == ()


@pytest.mark.parametrize("name", ["improvement-plan-merge-pdf.md", "quality-report-merge-pdf.md"])
@pytest.mark.parametrize(
    "text", ["Notes.\n", "# Skill Improvement Plan: sample\n", "# Skill Quality Report: x\n", None]
)
def test_out_never_replaces_a_file_of_a_skill(job, project, name, text):
    skill = make_skill(project)
    if text:
        write(skill.parent / name, text)
    else:
        (skill.parent / name).symlink_to(skill)

    assert job("review", skill, "--out", skill.parent).code == 2
    assert {path.name: path.read_text() for path in skill.parent.iterdir()} == {"SKILL.md": GOOD, name: text or GOOD}


@pytest.mark.parametrize("folder", ["out", "merge-pdf"])
def test_out_replaces_its_own_files(job, project, folder):
    job("review", make_skill(project, BROKEN), "--out", folder)
    assert job("review", make_skill(project), "--out", folder).code == 0
    assert "forms.md" not in (project / folder / "improvement-plan-merge-pdf.md").read_text(encoding="utf-8")


def test_out_must_be_a_folder(job, project):
    skill = make_skill(project)
    assert "is not a folder" in job("review", skill, "--out", skill).err


@pytest.mark.parametrize(
    ("text", "step"), [(BROKEN, "/abstract:quality-loop"), (GOOD.replace("## Steps", "### Steps"), "a script can make")]
)
def test_the_next_step_offers_the_script_only_for_what_it_can_fix(job, project, text, step):
    assert step in job("review", make_skill(project, text)).out.splitlines()[-1]


def test_token_estimator_counts_each_part_and_the_references(job, project):
    text = "---\nname: merge-pdf\n---\nRead forms.md first\n```\n1234567\n```\n"
    make_skill(project, text, forms_md="x" * 399 + "\n")
    result = job("token_estimator", "-d", project, "-f", "json", "--include-dependencies").json

    assert schemas.problems("token_estimator", result) == []
    [size] = result["skills"]
    assert [size[f"{part}_tokens"] for part in ("frontmatter", "prose", "code", "total")] == [7, 5, 6, 118]


@pytest.mark.parametrize(
    ("added", "flags", "reasons", "warned"),
    [
        ("", [], [], False),
        ("", ["-t", 10], [f"{END - 1} lines, over 10"], False),
        ("# B\n# C\n# D\n", [], ["4 top-level headings, over 3"], False),
        ("x" * 6000, [], [], True),
    ],
)
def test_skill_analyzer_advises_splitting(job, project, added, flags, reasons, warned):
    result = job("skill_analyzer", "--file", make_skill(project, GOOD + added), "-f", "json", *flags).json
    assert schemas.problems("skill_analyzer", result) == []
    assert (result["skills"][0]["reasons"], bool(result["skills"][0]["warnings"])) == (reasons, warned)
