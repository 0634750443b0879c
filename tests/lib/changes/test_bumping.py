import pytest

from abstract.changes import bumping
from abstract.errors import Refused
from support.plans import RINSE, SKILL, apply, item, make_skill, prepare


def page(header):
    return f"---\nname: jam\n{header}---\nversion: 7.0.0\n"


@pytest.mark.parametrize(
    ("before", "level", "after"),
    [
        ("version: 1.2.3  # was 1.2.2\n", "patch", "version: 1.2.4  # was 1.2.2\n"),
        ("version: 'v1.2.3'\n", "minor", "version: 'v1.3.0'\n"),
        ("version: 1.10\n", "patch", "version: 1.10.1\n"),
        ("version: 1.2.3-beta.1\n", "major", "version: 2.0.0\n"),
        ('metadata:\n    version: "1.0.9"\n', "patch", 'metadata:\n    version: "1.0.10"\n'),
        ("metadata: {a: 1, version: 1.0.0}\n", "minor", "metadata: {a: 1, version: 1.1.0}\n"),
        ("tool:\n  version: 9.0.0\nversion: 1.0.0\n", "major", "tool:\n  version: 9.0.0\nversion: 2.0.0\n"),
        ("note: |\n  version: 9.0.0\n", "major", "note: |\n  version: 9.0.0\nmetadata:\n  version: 0.1.0\n"),
        ("metadata:  # ours\n    a: 1\nb: 2\n", "patch", "metadata:  # ours\n    version: 0.1.0\n    a: 1\nb: 2\n"),
        ('metadata: {"a": 1}\n', "patch", 'metadata: {"version": "0.1.0", "a": 1}\n'),
        ("description: Use when: jam\n", "patch", "description: Use when: jam\nmetadata:\n  version: 0.1.0\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_version_is_raised_where_it_lives(before, level, after, newline):
    assert bumping.bumped(page(before).replace("\n", newline), level) == page(after).replace("\n", newline)


def test_a_command_without_frontmatter_gets_some():
    assert bumping.bumped("Do it.\n", "patch") == "---\nmetadata:\n  version: 0.1.0\n---\nDo it.\n"


@pytest.mark.parametrize("header", ["version: latest\n", "metadata: words\n", 'description: "open\n'])
def test_a_version_with_no_safe_place_is_refused(header):
    with pytest.raises(Refused, match="leave out --bump"):
        bumping.bumped(page(header), "patch")


def test_only_a_real_change_bumps_and_only_once(project):
    skill = make_skill(project, SKILL.replace("---\n\n", "version: 1.0.0\n---\n\n"))

    change = apply(skill, item(*RINSE), bump="minor")

    assert (change.release_before, change.release_after) == ("1.0.0", "1.1.0")
    assert prepare(skill, item(*RINSE), bump="minor").writes == []
    assert prepare(skill, item("version: 1.1.0", "version: 3.0.0"), bump="minor").release_after == "3.0.0"


def test_a_date_is_not_rewritten_as_a_number():
    with pytest.raises(Refused, match="2024-01-02' is not of the form"):
        bumping.bumped(page("version: 2024-01-02\n"), "minor")
