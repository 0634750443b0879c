"""What `review --out` writes can be applied as it stands."""

import json

from support.repos import git, write
from support.reviews import GOOD, HEADER, make_skill


def applied(job, path):
    job("review", path, "--out", "reviews")
    plan = "reviews/improvement-plan-merge-pdf.md"
    assert job("parse_plan", plan, "--strict").code == 0
    job("apply_plan", plan, "--yes")
    return path.read_text()


def test_each_known_fix_is_an_exact_edit(job, project):
    def text(key, tools, script, dollar, heading):
        body = f"\n{heading} Size\n\nRun `sh {script}`, then `du a.pdf | awk '{{print {dollar}}}'`.\n"
        return GOOD.replace("---\n#", f"{key}: Combining PDFs.\nallowed-tools:\n{tools}---\n#") + body

    git(project, "init", "-q")
    write(project / "tools/join.sh", "qpdf\n")
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Add")
    git(project, "mv", "tools/join.sh", "tools/merge.sh")
    before = text("when-to-use", "  - read\n  - Grep\n", "tools/join.sh", "$1", "####")

    after = applied(job, make_skill(project / ".claude/skills", before))

    assert after == text("when_to_use", "  - Read\n  - Grep\n", "tools/merge.sh", "\\$1", "###")


def test_a_long_body_is_split_by_the_plan(job, project):
    sections = (
        f"\n## Reference {n}\n\n" + "".join(f"Page size {n}.{row} is kept.\n" for row in range(90)) for n in range(7)
    )
    path = make_skill(project, GOOD + "".join(sections))

    assert applied(job, path).count("\n") < 510
    assert "Page size 3.89 is kept." in "".join(file.read_text() for file in path.parent.rglob("*.md"))


def test_advice_about_the_whole_text_is_strict_too(job, project):
    job("review", make_skill(project, HEADER), "--out", "reviews")
    assert job("parse_plan", "reviews/improvement-plan-merge-pdf.md", "--strict").code == 0


def test_a_name_is_reviewed_and_a_link_is_reported_at_its_real_path(job, project):
    git(project, "init", "-q")
    make_skill(project / "shared", GOOD + "[a](a.md)\n")
    (project / ".claude/skills").mkdir(parents=True)
    (project / ".claude/skills/merge-pdf").symlink_to("../../shared/merge-pdf")

    [result] = json.loads(job("review", "merge-pdf", "--format", "sarif").out)["runs"][0]["results"]

    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "shared/merge-pdf/SKILL.md"
    assert job("review", "merge-pfd").code == 2
