import pytest

from abstract.review import graph
from abstract.skill import discovery
from support.repos import write
from support.reviews import GOOD, make_skill


def callers(project, name="merge-pdf"):
    library = discovery.under([project])
    return graph.callers(discovery.find(name, library), library)


@pytest.mark.parametrize(
    ("text", "manner"),
    [
        ('Skill(skill: "merge-pdf")', "tool"),
        ("Then invoke the `merge-pdf` skill.", "order"),
        ("Use the merge-pdf skill first.", "order"),
        ("Load the skill **merge-pdf**.", "order"),
        ("3. Run `/merge-pdf a b`.", "typed"),
        ("Tell the user to run /merge-pdf.", "mention"),
        ("The pages come from `merge-pdf`.", "mention"),
        ("Run `python ../merge-pdf/scripts/count.py`.", "file"),
        ("Fetch https://example.com/merge-pdf or /merge-pdf/all.", None),
        ("Never use the merge-pdf skill here.", None),
    ],
)
def test_how_one_skill_calls_another(project, text, manner):
    make_skill(project / ".claude/skills", GOOD + "Type /merge-pdf to start.\n")
    make_skill(project / ".claude/skills", f"---\ndescription: Binds a book\n---\n{text}\n", "bind")

    expected = [("bind", 4, manner, manner in ("tool", "order", "typed"))] if manner else []
    assert [(c.name, c.line, c.manner, c.needs_the_model) for c in callers(project)] == expected


def test_preloads_references_and_the_projects_instructions_are_callers(project):
    make_skill(project / ".claude/skills", name="pdf")  # whose `name` is an alias
    make_skill(project / ".claude/skills", "See references/a.md", "bind", references__a_md="Run /merge-pdf now.")
    write(project / ".claude/agents/clerk.md", "---\nname: clerk\ndescription: d\nskills: [pdf]\n---\n")
    write(project / "CLAUDE.md", "Always use the `pdf` skill, and the `clerk` agent.\n")

    assert [(c.name, c.manner) for c in callers(project, "pdf")] == [
        ("clerk", "preload"),
        ("bind", "typed"),
        ("CLAUDE.md", "order"),
    ]
    assert [c.name for c in callers(project, "clerk")] == ["CLAUDE.md"]
