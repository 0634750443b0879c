"""Every command line in the quality-loop skill works as the host hands it to the model."""

import json
import re

from support import ROOT
from support.quality import BODY, make_skill, section, snapshot
from support.scripted_api import as_written, say, use


def example(request):
    return re.search(r"(?s)````markdown\n(.*?)````", request.text)[1].replace("PDF helper.", '"PDF helper: any"')


def test_the_skill_fixes_drafts_and_undoes_and_only_its_writes_need_permission(host, project, draft_path):
    skill = make_skill(project, "PDF helper: any", BODY + section("Examples", 900))
    original = snapshot(skill)
    path, plan = {"<path>": skill}, {"<plan>": draft_path}
    higher = " --min-score 10"

    def change(step, number):
        return {"<change>": lambda request: re.findall(r'"change": "(\w+)"', request.results[step][0])[number]}

    turns = [
        as_written(r'"<path>" --brief', path, higher),
        as_written(r'"<path>" --yes', path, higher),
        lambda request: use("Write", file_path=draft_path(request), content=example(request)),
        as_written(r'"<plan>" --brief', {**path, **plan}, higher),
        as_written(r'"<plan>" --yes', {**path, **plan}, higher),
        *(as_written("undo.py", change(*place)) for place in ((4, 0), (1, 1), (1, 0))),
        say("Done."),
    ]
    writes = ",".join(f'Bash(sh "{ROOT}/scripts/run.sh" {job}.py *)' for job in ("quality_loop", "undo"))
    asking = ["--permission-mode", "default"]
    results = host.session(f"/quality-loop {skill}", turns=turns, plugins=[ROOT], allow=writes, flags=asking).results

    assert [failed for _, failed in results] == [False] * 8
    outputs = [json.JSONDecoder().raw_decode(results[step][0])[0]["skills"][0] for step in (0, 1, 3, 4)]
    assert [output["rounds"][0]["state"] for output in outputs] == ["previewed", "kept", "previewed", "kept"]
    assert [output["left_out"]["diff_lines"] for output in outputs] == [0] * 4
    assert snapshot(skill) == original
