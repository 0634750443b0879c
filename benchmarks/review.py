"""The review's speed and memory beside skill-check's."""

from __future__ import annotations

import random
import shutil
from pathlib import Path

from timing import Command, Ratio, compare, npm_peer, scratch_home, script

SKILLS = 2600
_TOPICS = (
    *("invoice", "ledger", "backup", "cluster", "schema", "thumbnail", "subtitle", "payroll", "firmware", "dataset"),
    *("tenant", "webhook", "certificate", "playlist", "shipment", "recipe", "transcript", "sitemap", "container"),
)
_VERBS = ["merge", "export", "rotate", "archive", "migrate", "compress", "reconcile", "publish", "translate", "sample"]
_MEGABYTES = 150


def measure(folder: Path | None) -> list[Ratio]:
    peer = npm_peer("skill-check", "1.2.0") / ".bin" / "skill-check"
    with scratch_home() as (home, env):
        library = home / "library"
        skills = _copy(folder, library) if folder else make_library(library, SKILLS)
        one = sorted(skills, key=lambda skill: (skill / "SKILL.md").stat().st_size)[len(skills) // 2]

        def both(path: Path) -> tuple[Command, Command]:
            theirs = [peer, "check", path, "--no-security-scan", "--format", "json"]
            ours = script("review", path, "--format", "json")
            return Command(ours, env, home, codes=(0, 1)), Command(theirs, env, home, codes=(0, 1))

        whole, peer_whole, quarter = compare(*both(library), both(library / "0")[0], repeats=3)
        single, peer_single = compare(*both(one), repeats=9)
    return [
        Ratio(f"review {len(skills):,} skills", whole.seconds, "skill-check", peer_whole.seconds, 1),
        Ratio("review: memory of the largest process", whole.megabytes, "the limit", _MEGABYTES, 1, "MB"),
        Ratio("review four times as many skills", whole.seconds, "a quarter of them", quarter.seconds, 4.4),
        Ratio("review one skill", single.seconds, "skill-check", peer_single.seconds, 0.5),
    ]


def make_library(library: Path, count: int) -> list[Path]:
    """Skills near the public median of 158 lines, in four folders. One in four has a reference and a script."""
    chance, skills = random.Random(0), []
    for number in range(count):
        verb, (topic, other) = chance.choice(_VERBS), chance.sample(_TOPICS, 2)
        skill = library / str(number % 4) / f"{verb}-{topic}-{number}"
        skill.mkdir(parents=True)
        description = f"{verb.title()}s each {topic} with its {other}. Use when asked to {verb} {topic} {number}."
        parts = [f"---\nname: {skill.name}\ndescription: {description}\n---\n# {verb.title()} a {topic}"]
        parts += [_section(chance, verb, topic) for _ in range(chance.randint(5, 25))]
        if chance.random() < 0.25:
            parts.append("Read [the details](references/details.md), then run `python scripts/run.py`.")
            (skill / "references").mkdir()
            (skill / "references/details.md").write_text(_section(chance, verb, topic) * 25, encoding="utf-8")
            (skill / "scripts").mkdir()
            (skill / "scripts/run.py").write_text("import sys\n" + "print(sys.argv)\n" * 200, encoding="utf-8")
        (skill / "SKILL.md").write_text("\n\n".join(parts), encoding="utf-8")
        skills.append(skill)
    return skills


def _section(chance: random.Random, verb: str, topic: str) -> str:
    (a, b, c, d), (first, second) = chance.sample(_TOPICS, 4), chance.sample(_VERBS, 2)
    return (
        f"## {first.title()} the {a}\n\nBefore you {verb} a {topic}, {first} its {a} and the {b} that it came from.\n\n"
        f"1. {second.title()} each {c} in the {d}, oldest first.\n2. Check that the {topic} still lists every {b}.\n\n"
        f"```bash\n{topic}ctl {verb} --{a} {c}.json --into {d}/\n```\n"
    )


def _copy(folder: Path, library: Path) -> list[Path]:
    """Real skills with all their files, and nothing else: the peer does not review agents or commands."""
    found = [path.parent for path in sorted(folder.rglob("SKILL.md")) if path.is_file()]
    outermost = [skill for skill in found if set(skill.parents).isdisjoint(found)]
    chosen = random.Random(0).sample(outermost, min(SKILLS, len(outermost)))
    return [
        Path(shutil.copytree(skill, library / str(number % 4) / str(number) / skill.name, symlinks=True))
        for number, skill in enumerate(chosen)
    ]
