"""The reviewer's skill runs as written, and what the rules say of the host is so."""

import json
import re

from abstract.review.subject import MAX_BYTES
from support.repos import copy_plugin
from support.reviews import HEADER, make_skill
from support.scripted_api import as_written, say, use


def test_the_reviewer_skill_runs_its_commands_as_written(host, project, tmp_path):
    make_skill(project)
    turns = [
        as_written("review.py", {"<path>": "merge-pdf"}),
        as_written("--out <folder>", {"<path>": "merge-pdf", "<folder>": "."}),
        as_written("parse_plan.py", {"<plan>": "improvement-plan-merge-pdf.md"}),
    ]

    session = host.session(
        "/skill-quality-reviewer", turns=[*turns, say("Done.")], allow="", plugins=[copy_plugin(tmp_path / "plugin")]
    )

    assert [is_error for _, is_error in session.results] == [False] * 3, session.results
    assert "10.0/10" in session.results[0][0]
    assert (project / "quality-report-merge-pdf.md").exists()


def test_an_inline_command_runs_even_in_a_fenced_example(host, project):
    make_skill(project / ".claude/skills", HEADER + "```markdown\nSay !`echo ran-$0-here`\n```\n")

    assert "Say ran-a-here" in json.dumps(host.session("/merge-pdf a", turns=[say("Done.")]).requests[-1])


def test_sizes_encodings_and_substitutions_behave_as_the_rules_say(host, project):
    skills = project / ".claude/skills"
    for name, size in (("fits", MAX_BYTES), ("overflows", MAX_BYTES + 1)):
        make_skill(skills, f"---\ndescription: is {name}\n---\n".ljust(size, "x"), name)
    make_skill(skills, "---\ndescription: is wide\n---\n".encode("utf-16"), "wide")
    make_skill(skills, "---\rdescription: is old\r---\r", "old")
    make_skill(skills, "---\ndescription: is café\n---\n".encode("latin-1"), "latin")
    make_skill(skills, HEADER + "```sql\nAT $1 $1.50 \\$1 $5 $CLAUDE_SKILL_DIR/\n```\n")

    sent = json.dumps(host.session("/merge-pdf a b", turns=[say("Done.")]).requests[-1], ensure_ascii=False)

    assert [name for name in ("fits", "overflows", "wide", "old") if f"- {name}: is {name}" in sent] == ["fits"]
    assert "is caf\ufffd" in sent
    assert "AT b $1.50 $1 $5 $CLAUDE_SKILL_DIR/" in sent


def test_an_escaped_placeholder_loses_its_backslash_even_with_no_arguments(host, project):
    """The quality loop writes the escape, so it must be right however the skill is started."""
    make_skill(project / ".claude/skills", HEADER + "AT \\$1 END\n")
    turns = [say("Done."), use("Skill", skill="merge-pdf"), say("Done.")]

    sent = host.session("/merge-pdf", "Again", turns=turns).requests[-1].text

    assert set(re.findall(r"AT (.*) END", sent)) == {"$1"}
