"""Every command line in the quality-loop skill works as the host hands it to the model."""

import json
import re

from support import ROOT
from support.quality import make_skill, snapshot
from support.scripted_api import as_written, say, use


def test_the_skill_fixes_drafts_and_undoes(host, project):
    skill = make_skill(project, "PDF helper: any")
    original = snapshot(skill)
    path, plan = {"<path>": skill}, {"<plan>": project / "plan.md"}

    def draft(request):
        example = re.search(r"(?s)````markdown\n(.*?)````", request.text)[1]
        return use(
            "Write", file_path=str(project / "plan.md"), content=example.replace("PDF helper.", '"PDF helper: any"')
        )

    def change(step):
        return {"<change>": lambda request: re.search(r'"change": "(\w+)"', request.results[step][0])[1]}

    turns = [
        as_written(r'"<path>" --json', path),
        as_written(r'"<path>" --yes', path),
        draft,
        as_written("parse_plan.py", plan),
        as_written(r'"<plan>" --json', {**path, **plan}),
        as_written(r'"<plan>" --yes', {**path, **plan}),
        as_written("undo.py", change(5)),
        as_written("undo.py", change(1)),
        say("Done."),
    ]
    results = host.session(f"/quality-loop {skill}", turns=turns, plugins=[ROOT]).results

    outputs = [json.loads(results[step][0][results[step][0].index("{") :]) for step in (0, 1, 4, 5)]
    states = [output["skills"][0]["rounds"][0]["state"] for output in outputs]
    assert states == ["previewed", "kept", "previewed", "kept"]
    assert [failed for _, failed in results[2:]] == [False] * 6
    assert snapshot(skill) == original
