import os
import random

import pytest

from abstract import workers
from abstract.errors import AbstractError
from abstract.review import engine, score
from abstract.skill import discovery
from support.repos import snapshot
from support.reviews import GOOD, HEADER, PROSE, STEPS, found, make_skill, reviewed

END = GOOD.count("\n") + 1
BOMB = "a: &a [x,x,x,x,x,x,x,x,x]\n" + "".join(
    f"{name}: &{name} [{','.join([f'*{before}'] * 9)}]\n" for before, name in zip("abcdefgh", "bcdefghi")
)
PIECES = [
    *GOOD.split("\n"),
    *("---", "```", "~~~", "#### Deep", "[a](b.md#c)", "[a](%00.md)", "$1", "!`x $0`", "\u200b", "\ud7ff", "<!--"),
    *("references/x.md", "name: [a]", "description: a #b", "1: 2", "? [a]", "${CLAUDE_SKILL_DIR}/a.py", "", "香蕉"),
]


def test_any_text_is_reviewed_and_every_lost_point_traces_to_a_finding(project):
    chance = random.Random(0)
    component = discovery.at(make_skill(project))
    for _ in range(300):
        text = "\n".join(chance.choices(PIECES, k=chance.randint(0, 12)))
        text = chance.choice([text, HEADER + text, f"---\n{text}\n---\n{PROSE}"])
        review = engine.review(component, overlay={component.path: text}, profile=chance.choice(engine.PROFILES))

        full = {**{key: part.weight for key, part in score.CRITERIA.items()}, **dict.fromkeys(score.DIMENSIONS, 100)}
        for key, points in {**review.criteria, **review.dimensions}.items():
            assert points + sum(finding.costs.get(key, 0) for finding in review.findings) == pytest.approx(full[key])
        assert review.score == pytest.approx(sum(review.criteria.values()))
        assert review.score100 == pytest.approx(10 * review.score, abs=0.11)
        assert all(1 <= finding.line <= text.count("\n") + 1 and finding.cure for finding in review.findings)


@pytest.mark.parametrize(("points", "grade"), [(100, "A+"), (96.9, "A"), (80, "B-"), (79.9, "C+"), (59.9, "F")])
def test_grades(points, grade):
    assert score.grade(points) == grade


def test_an_overlay_stands_in_for_the_disk(project):
    component = discovery.at(make_skill(project))
    before = snapshot(project)
    linking = {component.path: f"{GOOD}See [forms](references/forms.md#forms).\n"}

    assert found(engine.review(component, overlay=linking)) == [("missing-file", END)]
    assert found(engine.review(component, overlay={**linking, component.root / "references/forms.md": "# Forms"})) == []
    assert snapshot(project) == before


@pytest.mark.parametrize("saved", [GOOD.replace("\n", "\r\n"), "\ufeff" + GOOD, GOOD.rstrip("\n")])
def test_a_file_as_people_save_it_reads_like_a_clean_one(project, saved):
    assert reviewed(project, saved).score == 10


def test_no_broken_file_hides_the_others(project):
    make_skill(project, b"\x89PNG\0\0\xff", "binary")
    make_skill(project, GOOD.replace("merge-pdf", "latin").replace("A4", "résumés").encode("latin-1"), "latin")
    make_skill(project, GOOD.replace("merge-pdf", "wide").encode("utf-16"), "wide")
    make_skill(project, f"---\n{BOMB}description: *i\n---\n{PROSE}{STEPS}", "bomb")
    os.truncate(make_skill(project, name="huge"), 50 * 2**20)
    for name, target in (("dangling", "gone.md"), ("loop", "SKILL.md")):
        (project / name).mkdir()
        (project / name / "SKILL.md").symlink_to(target)
    os.mkfifo(make_skill(project).with_name("pipe.json"))
    (project / "merge-pdf/up").symlink_to("..")
    (project / "merge-pdf/self").symlink_to("self")

    reviews, _ = engine.review_all(discovery.under([project]))

    assert {review.name: [(f.severity, f.rule) for f in review.findings] for review in reviews} == {
        "binary": [("error", "unreadable-file")],
        "bomb": [("error", "frontmatter-dropped")],
        "dangling": [("error", "unreadable-file")],
        "huge": [("error", "unreadable-file")],
        "latin": [("warning", "wrong-encoding")],
        "loop": [("error", "unreadable-file")],
        "merge-pdf": [("warning", "dead-link")],
        "wide": [("error", "wrong-encoding")],
    }


def test_a_reference_that_cannot_be_read_is_an_error_at_its_mention(project):
    review = reviewed(project, f"{GOOD}Read references/forms.md.\n", references__forms_md=b"\0\0")
    assert [(f.line, f.message) for f in review.findings] == [(END, "`references/forms.md` is binary, not text")]


@pytest.mark.parametrize(
    ("text", "left", "suppressed"),
    [
        ("<!-- abstract-disable-next-line missing-file -->\n[a](a.md)\n[b](b.md)", [END + 2], 1),
        ("[a](a.md) <!-- abstract-disable-line -->\n[b](b.md)", [END + 1], 1),
        ("[a](a.md)\n[b](b.md)\n<!-- abstract-disable dead-link, missing-file -->", [], 2),
        ("<!-- abstract-disable-next-line -->\n```sql\nSELECT 1\nSELECT $1\n```", [], 1),
        ("<!-- abstract-disable dead-link -->\n[a](a.md)", [END + 1], 0),
        ("Write `<!-- abstract-disable -->`.\n```\n<!-- abstract-disable -->\n```\n[a](a.md)", [END + 4], 0),
    ],
)
def test_comments_silence_findings(project, text, left, suppressed):
    review = reviewed(project, f"{GOOD}{text}\n")
    assert ([finding.line for finding in review.findings], review.suppressed) == (left, suppressed)
    assert (review.score == 10) == (not left)


def test_settings_change_a_severity_or_turn_a_rule_off(project):
    component = discovery.at(make_skill(project, f"{GOOD}[a](a.md)\n"))
    assert engine.review(component, rules={"missing-file": "note"}).findings[0].severity == "note"
    assert engine.review(component, rules={"missing-file": "off"}).score == 10
    for wrong in ({"missing-fil": "off"}, {"missing-file": False}):
        with pytest.raises(AbstractError, match="the setting"):
            engine.review(component, rules=wrong)


def test_several_processes_give_what_one_gives(project, monkeypatch):
    for number in range(8):
        make_skill(project, GOOD + "[a](a.md)\n" * (number % 2), f"skill-{number}")
    components = discovery.under([project])
    alone = engine.review_all(components)
    monkeypatch.setattr(engine, "_WORTH_A_PROCESS", 2)
    monkeypatch.setattr(workers, "available", lambda: 2)

    assert engine.review_all(components) == alone


def test_a_library_of_mixed_kinds_gives_what_each_gives_alone(project):
    for number in range(3):
        make_skill(project, GOOD + "[a](a.md)\n" * number, f"skill-{number}")
    for name, content in (("skills/skill-1a/SKILL.md", b"\0"), ("agents/a.md", b"Hello"), ("commands/c.md", b"$1")):
        path = project / ".claude" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    components = discovery.under([project])

    assert {component.kind for component in components} == {"skill", "agent", "command"}
    assert engine.review_all(components)[0] == [engine.review(component) for component in components]
