"""`report` and `improve_skills` on 500 skills and 100,000 runs, against a tenth of that, and the size of the page."""

from __future__ import annotations

import difflib
import os
import random
import string
import sys
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from unittest import mock

from timing import ROOT, Command, Ratio, compare, scratch_home, script

sys.path.insert(0, str(ROOT / "lib"))

from abstract import clock, store
from abstract.changes import ledger
from abstract.runs import facts, marks, versions
from abstract.runs.facts import Alteration, Facts, Following, MetError
from abstract.runs.records import Mark, Run
from abstract.runs.stored import history

SKILLS, RUNS_EACH = 500, 200

_VERBS = ("review", "deploy", "migrate", "test", "document", "profile", "release", "triage", "audit", "refactor")
_NOUNS = ("api", "billing", "search", "mobile", "schema", "cache", "login", "email", "export", "queue")
_WORDS = ("check", "list", "compare", "confirm", "errors", "owners", "limits", "history", "config", "output", "steps")
_TARGETS = ("lint", "backup", "schema", "bundle", "upload", "smoke", "notify", "clean")
_DAYS = 28


def measure(folder: Path | None) -> list[Ratio]:
    """The data is always made up, since no real history is this large."""
    with scratch_home() as (large, large_env), scratch_home() as (small, small_env):
        make(large, SKILLS)
        make(small, SKILLS // 10)
        ratios = []
        for job, arguments in (("report", ["--out", "report.html"]), ("improve_skills", ["--json"])):
            commands = [
                Command(script(job, *arguments), env, home) for home, env in ((large, large_env), (small, small_env))
            ]
            whole, tenth = compare(*commands, repeats=3)
            ratios.append(
                Ratio(f"{job}, 500 skills and 100,000 runs", whole.seconds, "a tenth of that", tenth.seconds, 12)
            )
        size = (large / "report.html").stat().st_size / 1e6
    return [*ratios, Ratio("that report's page", size, "the limit", 5, 1, "MB")]


def make(home: Path, skills: int) -> None:
    """Each skill has three versions and two changes, and a fifth of its runs have an error or a correction.

    Every run has facts, and a third of the skills have habits that show as signals.
    """
    config = home / ".claude"
    with mock.patch.dict(os.environ, CLAUDE_CONFIG_DIR=str(config)), store.connect() as db:
        for number in range(skills):
            chance = random.Random(number)
            runs, changes = _skill(config, number, chance)
            habit = chance.choice((0.02, 0.1, 0.9))
            history.save(db, runs, facts={run.id: facts.dumps(_facts(chance, habit)) for run in runs})
            for change in changes:
                ledger.save(db, change)


def _skill(config: Path, number: int, chance: random.Random) -> tuple[list[Run], list[ledger.Change]]:
    verb, noun = _VERBS[number % 10], _NOUNS[number // 10 % 10]
    name = f"{verb}-{noun}-{number // 100 + 1}"
    path = config / "skills" / name / "SKILL.md"
    path.parent.mkdir(parents=True)
    head = f"---\nname: {name}\ndescription: Helps {verb} {noun}. {_sentence(chance)} Use when asked to.\n---\n\n"
    steps = [f"{step}. {_sentence(chance)}\n" for step in range(1, 60)]
    for place, target in enumerate(_TARGETS):
        steps[place * 7] = f"{place * 7 + 1}. Run `make {target} --jobs 2`.\n"
    command = f"make {verb} SERVICE={noun}"
    texts, hashes = [], []
    for _ in range(3):
        steps[chance.randrange(len(steps))] = f"- {_sentence(chance)}\n"
        texts.append(f"{head}# {name}\n\n```bash\n{command}\n```\n\n{''.join(steps)}")
        path.write_text(texts[-1], "utf-8")
        hashes.append(versions.of_file(path))

    now = clock.now()
    stamps = sorted(clock.stamp(now - timedelta(days=chance.uniform(0, _DAYS))) for _ in range(RUNS_EACH))
    risks = [chance.choice((0.02, 0.05, 0.1, 0.3)) for _ in texts]
    runs = []
    for index, started in enumerate(stamps):
        version = index * len(texts) // RUNS_EACH
        found = tuple(_marks(chance, risks[version], command))
        cost = chance.randrange(5_000, 300_000), 12, len(found), chance.randrange(2_000, 90_000)
        run = Run(
            f"{name}-{index}", name, "skill", "typed", hashes[version], started, *cost, marks.outcome(found), found
        )
        runs.append(run._replace(session=f"s{index}", base_dir=str(path.parent), prompt=f"/{name} {_sentence(chance)}"))
    changes = []
    for old in range(len(texts) - 1):
        lines = [text.splitlines(keepends=True) for text in texts[old : old + 2]]
        diff = "".join(difflib.unified_diff(lines[0], lines[1], "a/SKILL.md", "b/SKILL.md"))
        applied = next(run.started for run in runs if run.version == hashes[old + 1])
        change = ledger.Change(f"c{number}-{old}", name, str(path), applied, "Reword a step", ("Reword a step",), diff)
        changes.append(change._replace(version_before=hashes[old], version_after=hashes[old + 1]))
    return runs, changes


def _marks(chance: random.Random, risk: float, command: str) -> Iterator[Mark]:
    if chance.random() < risk:
        error = f"make: *** No rule to make target '{command.split()[1]}'. Stop."
        yield marks.make(
            marks.BROKEN_COMMAND,
            command,
            error,
            quote=command,
            line=4,
            call=command,
            fix=chance.choice(("", "make all")),
        )
    if chance.random() < 0.04:
        yield marks.make(marks.CORRECTION, "", f'The person said "No. {_sentence(chance)}"')
    if chance.random() < 0.06:
        file = f"src/{chance.choice(_WORDS)}.py"
        yield marks.make(marks.TOOL_ERROR, file, f"Read failed: {file} does not exist", call=f"Read {file}")


def _facts(chance: random.Random, habit: float) -> Facts:
    """With the chance `habit` each, it skips a step, alters a command, meets an error and is told the same again."""
    skips, alters, errs, is_told = (chance.random() < habit for _ in range(4))
    demands: dict[str, Following] = {f"command make {target}": "followed" for target in _TARGETS}
    demands["command make backup"] = "skipped" if skips else "followed"
    demands["command make bundle"] = "altered" if alters else "followed"
    did = ["make", *(f"{chance.randrange(40):04x}" for _ in range(8))]
    error = MetError("lock held", "error: the lock is held", "make upload --jobs 2", "", "make", "shell", False)
    altered = Alteration("command make bundle", ["2"], ["4"], "make bundle --jobs 4", False)
    aside = " ".join("".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(6))
    said = [("next-prompt", "also update the index page and the changelog" if is_told else aside)]
    return Facts(did, [error] * errs, said, [], demands, [altered] * alters)


def _sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(_WORDS, k=10)).capitalize() + "."
