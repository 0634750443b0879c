import json
import random
import re

import pytest
import yaml

from abstract import schemas
from abstract.runs import marks
from abstract.verify import cases, creator, graders
from support.cases import ran
from support.plans import SKILL, make_skill
from support.repos import snapshot, write

WRONG = marks.make(marks.CORRECTION, "", 'The person said "No, use less sugar..."')


@pytest.fixture
def evals(project):
    return make_skill(project).with_name("evals")


def export(job, *flags, skill="jam"):
    result = job("export_evals", skill, "--json", *flags)
    assert result.code == 0, result.err
    assert schemas.problems("export_evals", result.json) == []
    return result.json


def prompts(job, *flags, **options):
    return [(case["kind"], case["prompt"]) for case in export(job, *flags, **options)["cases"]]


def test_each_kind_of_evidence_makes_its_case(job, project, evals):
    ran(project, "Preserve these plums")
    ran(project, "preserve these plums")
    ran(project, "yes, preserve the plums too")
    ran(project, "Pick the plums, then run /jam.")
    ran(project, "Do it", WRONG._replace(summary="Too hot"))
    ran(project, "/cook dinner for four")
    ran(project, "Put up the damsons", WRONG)
    ran(project, "/jam", marks.make(marks.TYPED_AFTER, "", "", words="Turn the figs into jam"), route="typed")
    ran(project, "/jam pears", marks.make(marks.INTERRUPTED, "", "The person interrupted the run"), route="typed")
    ran(
        project,
        "/jam kiwis",
        marks.make(marks.LOW_RATING, "", "Rated 1 of 5: too runny", words="too runny"),
        route="typed",
    )
    for prompt in ("Preserve the fruit logs", "Preserve these plums", "Book a train ticket", "Water the garden"):
        ran(project, prompt, skill="other")
    ran(project.parent / "elsewhere", "Preserve the secret fruit", skill="other")

    assert prompts(job) == [
        ("regression", "/jam:jam kiwis"),
        ("regression", "Put up the damsons"),
        ("regression", "/jam:jam Do it"),
        ("trigger", "Turn the figs into jam"),
        ("trigger", "preserve these plums"),
        ("near-miss", "Preserve the fruit logs"),
        ("near-miss", "Water the garden"),
    ]
    assert len(prompts(job, "--top", "1")) == 3
    assert not evals.exists()


def test_a_skill_that_the_model_cannot_pick_gets_no_trigger_cases(job, project):
    make_skill(project, SKILL.replace("---\n\n", "disable-model-invocation: true\n---\n\n"))
    ran(project, "Preserve these plums")
    assert prompts(job) == []


def test_secrets_and_home_folders_are_not_written(job, project, home, evals):
    token = "ghp_" + "a1B2" * 9
    ran(project, f"Preserve {home}/plums and /Users/dev/figs with {token}", WRONG._replace(summary=f"No: {token}"))
    export(job, "--yes")
    written = b"".join(data for data, _ in snapshot(evals).values()).decode()
    assert "Preserve ~/plums and ~/figs with" in written and token not in written


def test_an_export_can_be_undone_and_is_never_taken_for_an_improvement(job, project, config, evals):
    for number in range(3):
        ran(project, f"Preserve batch{number} of plums", WRONG)
    before, ranking = snapshot(project), job("improve_skills", "--dry-run", "--json").json

    change = export(job, "--yes")["change"]

    assert job("verdicts", "--json").json["changes"] == []
    assert [(o["type"], o["held"]) for o in job("improve_skills", "--dry-run", "--json").json["opportunities"]] == [
        (o["type"], "") for o in ranking["opportunities"]
    ]
    assert ranking["opportunities"]
    assert job("undo", change, "--yes").code == 0
    assert snapshot(project) == before
    assert not (config / "skills/improvement_memory.json").exists()


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_the_users_own_cases_stay_as_written(job, project, evals, encoding, newline):
    head = '{"skill_name": "jam", "evals": [\n\t{"id": 7, "prompt": "Mine ] é", "assertions": []}'.replace(
        "\n", newline
    )
    write(evals / "evals.json", (head + '], "notes": ["]"]}').encode(encoding))
    ran(project, "Preserve these plums", WRONG)
    name = export(job, "--yes")["cases"][0]["name"]
    edited = write(evals / name / "case.yaml", "# mine now\n")
    ran(project, "Preserve those figs")

    assert [case["new"] for case in export(job, "--yes")["cases"]] == [False, True]

    text = (evals / "evals.json").read_bytes().decode(encoding)
    assert text.startswith(head) and text.endswith('], "notes": ["]"]}')
    assert [(each["id"], each["prompt"]) for each in json.loads(text)["evals"]] == [
        (7, "Mine ] é"),
        (8, "Preserve these plums"),
        (9, "Preserve those figs"),
    ]
    assert json.loads((evals / "trigger-evals.json").read_text()) == [
        {"query": "Preserve those figs", "should_trigger": True}
    ]
    assert edited.read_text() == "# mine now\n"
    assert export(job, "--yes")["files"] == []


@pytest.mark.parametrize("text", ["{", '{"evals": 3}', "[1]"])
def test_a_damaged_evals_file_stops_the_export(job, project, evals, text):
    write(evals / "evals.json", text)
    ran(project, "Preserve these plums")
    result = job("export_evals", "jam", "--yes")
    assert result.code == 2 and "evals.json is not" in result.err
    assert list(snapshot(evals)) == ["evals.json"]


def test_a_locked_skill_takes_no_cases_but_another_folder_can(job, project, evals):
    write(project / ".abstract/settings.json", '{"locked": ["jam"]}')
    ran(project, "Preserve these plums")
    ran(project, "Preserve my private figs")
    assert job("export_evals", "jam", "--yes").code == 1
    assert job("export_evals", "jam", "--yes", "--out", evals / "new").code == 1

    private = export(job, "--out", "mine")["cases"][0]["name"]
    assert export(job, "--yes", "--out", "mine", "--skip", private)["change"] is None

    assert not evals.exists()
    assert [b"plums" in data and b"private" not in data for data, _ in snapshot(project / "mine").values()] == [
        True
    ] * 3


@pytest.mark.parametrize(
    ("file", "name", "folder", "tasks"),
    [
        (".claude/commands/jam.md", "jam", ".abstract/evals/jam", ".abstract/evals/jam"),
        ("../.claude/commands/jam.md", "jam", "../.claude/abstract/evals/jam", "../.claude/abstract/evals/jam"),
        ("kit/skills/jam/SKILL.md", "kit:jam", "kit/evals/jam", "kit/skills/jam/evals"),
        ("kit/commands/jam.md", "kit:jam", "kit/evals/jam", "kit/evals/jam"),
    ],
)
def test_cases_go_where_the_host_does_not_load_them(job, project, file, name, folder, tasks):
    write(project / "kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    write(project / file, SKILL)
    ran(project, "Preserve these plums", skill=name)
    result = export(job, "--yes", skill=file)
    assert (project / folder / result["cases"][0]["name"] / "case.yaml").is_file()
    assert (project / tasks / "evals.json").is_file()
    assert bool(result["change"]) == file.startswith("kit")


def test_any_text_survives_in_both_formats(tmp_path):
    pieces = [*"\"'\\:#-[]{},\n\t&*!|%@` é梅😀\x85\u2028\ufeff", "---", '"evals"', "null"]
    chance = random.Random(8)
    for number in range(60):
        text = "".join(chance.choices(pieces, k=12))
        case = cases.Case(f"c{number}", cases.TRIGGER, text, text, text, ({"name": text, "min": 0},))
        loaded = yaml.safe_load(cases.render(case))
        assert (loaded["execution"]["prompt"], loaded["graders"]) == (text, [{"name": text, "min": 0}])
        others = [(text + key, [text, {"evals": []}]) for key in "ab"]
        own = dict(chance.sample([*others, ("evals", [{"prompt": "x"}] * (number % 2))], 3))
        path = write(tmp_path / "evals.json", json.dumps(own, indent=chance.choice([None, 0, "\t"])))
        merged = json.loads(creator.additions(tmp_path, "jam", [case])[path])
        assert merged["evals"].pop()["prompt"] == text and merged == own


def test_a_wrong_word_is_counted_only_where_the_cure_drops_it():
    fault = marks.make(marks.BROKEN_COMMAND, "x", "bad", call="git log --no-merge", culprit="--no-merge")
    pattern = graders.against(fault._replace(fix="git log --no-merges"))[1]["input_match"]

    def matches(command):
        return bool(re.search(pattern, json.dumps({"command": command, "description": "Not --no-merge"})))

    assert all(map(matches, ["git log --no-merge", 'cd "a b"\ngit log\t--no-merge | head']))
    assert not any(map(matches, ["git log --no-merges", "git log"]))
    for fix in ("", "cd repo && git log --no-merge"):
        assert [grader["type"] for grader in graders.against(fault._replace(fix=fix))] == ["llm"]


def test_a_file_in_another_folder_keeps_its_encoding_and_line_endings(job, project, evals):
    ran(project, "Preserve these plums")
    mine = '[\r\n  {"query": "Brew tea", "should_trigger": false}'
    queries = write(project / "out" / creator.QUERIES, f"{mine}\r\n]\r\n".encode("utf-8-sig"))

    export(job, "--out", queries.parent, "--yes")

    data = queries.read_bytes()
    assert (data.startswith(mine.encode("utf-8-sig")), data.count(b"\n") - data.count(b"\r\n")) == (True, 0)
    assert [entry["query"] for entry in json.loads(data)] == ["Brew tea", "Preserve these plums"]
