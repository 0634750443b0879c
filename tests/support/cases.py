"""Eval cases, runs to export, and results of cases."""

import itertools
import json

from abstract import store
from abstract.runs.records import Run
from abstract.runs.stored import history
from abstract.verify.results import Arm, Grade
from support.repos import write

_IDS = itertools.count(1)


def write_case(folder, prompt="/jam:jam plums", pattern="JAR", tags=(), runs=1, **execution):
    grader = {"name": "says", "type": "regex", "pattern": pattern}
    case = {"schema_version": "1.1", "name": folder.name, "tags": tags, "runs": runs, "graders": [grader]}
    return write(folder / "case.yaml", json.dumps({**case, "execution": {"prompt": prompt, **execution}}))


def ran(project, prompt, *marks, skill="jam", route="model", kind="skill"):
    """Store a run, later than any before it."""
    number = next(_IDS)
    started = f"2030-01-01T00:00:00.{number:03}Z"
    run = Run(f"{number:08x}ffff", skill, kind, route, "v1", started, 1, 1, 0, 1, "partial" if marks else "success")
    run = run._replace(marks=marks, prompt=prompt, project=str(project))
    with store.connect() as db:
        history.save(db, [run])
    return run


def side(signs, cost=0.0):
    """A word for each run, with + or - for each of its checks; ? is a run that was not measured."""
    words = signs.split()
    runs = tuple(tuple(Grade(f"c{n}", s == "+", "") for n, s in enumerate(word)) for word in words if word != "?")
    return Arm(runs, ("timed out",) * words.count("?"), cost)
