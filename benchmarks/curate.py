"""Run `curate` from an empty store: on a 400 MB history beside ccusage, and on ten times the prompts."""

from __future__ import annotations

import json
import random
import shutil
from pathlib import Path

from history import HISTORY_BYTES, ccusage, fill
from timing import Command, Ratio, compare, scratch_home, script

_PROMPTS, _PER_SESSION = 1500, 10
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def measure(folder: Path | None) -> list[Ratio]:
    with scratch_home() as (home, env), scratch_home() as few, scratch_home() as many:
        fill(home / ".claude/projects", folder, HISTORY_BYTES)
        _write_prompts(few[0], _PROMPTS)
        _write_prompts(many[0], 10 * _PROMPTS)
        peer, cold, tenth, tenfold = compare(
            Command([ccusage(), "claude", "daily", "--offline", "--json"], env, home),
            *(_cold(*each) for each in ((home, env), few, many)),
            repeats=3,
        )
    return [
        Ratio("curate on 400 MB, cold", cold.seconds, "ccusage", peer.seconds, 3),
        Ratio(f"curate on {10 * _PROMPTS:,} prompts", tenfold.seconds, f"the same on {_PROMPTS:,}", tenth.seconds, 12),
    ]


def _cold(home: Path, env: dict[str, str]) -> Command:
    state = home / ".claude/abstract"
    return Command(script("curate", "--days", 0, "--json"), env, home, before=lambda: shutil.rmtree(state, True))


def _write_prompts(home: Path, count: int) -> None:
    """A few words are common and most are rare, as in speech. A third of the prompts recur, with a word changed."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices(_SYLLABLES, k=3)) for _ in range(5000)]
    weights = [1 / rank for rank in range(10, len(vocabulary) + 10)]

    def sentence() -> str:
        return " ".join(chance.choices(vocabulary, weights, k=chance.randrange(4, 14)))

    habits = [f"{sentence()}. {sentence()}" for _ in range(count // 30)]
    folder = home / ".claude/projects/shop"
    folder.mkdir(parents=True)
    for session in range(count // _PER_SESSION):
        records = []
        for turn in range(_PER_SESSION):
            text = f"{chance.choice(habits)} {chance.choice(vocabulary)}" if turn % 3 == 1 else sentence()
            records.append({"type": "user", "message": {"role": "user", "content": text}})
            for step, word in enumerate(text.split()[:2]):
                use = {"type": "tool_use", "id": f"t{turn}{step}", "name": "Bash", "input": {"command": f"make {word}"}}
                result = {"tool_use_id": use["id"], "type": "tool_result", "content": "done"}
                records.append({"message": {"model": "m", "content": [use]}, "type": "assistant"})
                records.append({"type": "user", "message": {"role": "user", "content": [result]}})
        lines = [
            {"parentUuid": None, "isSidechain": False, **record, "uuid": f"{session}-{place}", "cwd": "/srv/shop"}
            | {"timestamp": f"2026-01-{session % 28 + 1:02}T{session % 24:02}:{place:02}:00.000Z"}
            for place, record in enumerate(records)
        ]
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        (folder / f"{session}.jsonl").write_text(text)
