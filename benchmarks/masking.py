"""What redaction does to real errors and prompts: a seeded sample, with each text that it changes.

    python3 benchmarks/masking.py FOLDER…

Each folder holds transcripts at any depth, and gives an equal share of both kinds. What is printed is not redacted.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib"))

from abstract import redaction
from abstract.hosts import registry
from abstract.session import Call, Prompt

SAMPLE, SESSIONS, LENGTH, SEED = 200, 40, 2000, 15


def texts(folder: Path, chance: random.Random) -> Iterator[tuple[str, str, str]]:
    """The kind, the text and its masked form, as it is masked within its session."""
    files = sorted(path for path in folder.rglob("*.jsonl") if not path.name.startswith("agent-"))
    for file in chance.sample(files, min(len(files), SESSIONS)):
        session = registry.read(str(file), "all")
        events = [event for thread in session.threads for event in thread.events]
        found = [("error", each.output) for each in events if isinstance(each, Call) and each.status == "error"]
        found += [("prompt", each.text) for each in events if isinstance(each, Prompt) and each.speaker == "person"]
        with redaction.knowing(registry.said_in(session)):
            yield from [(kind, text[:LENGTH], redaction.redact(text[:LENGTH])) for kind, text in found if text]


def main(folders: list[str]) -> None:
    chance = random.Random(SEED)
    pools = [sorted(set(texts(Path(folder), chance))) for folder in folders]
    sample = []
    for kind in ("error", "prompt"):
        ranked: list[tuple[int, tuple[str, str, str]]] = []
        for pool in pools:
            own = [each for each in pool if each[0] == kind]
            ranked += enumerate(chance.sample(own, len(own)))
        sample += [each for _, each in sorted(ranked)[: SAMPLE // 2]]
    changed = [each for each in sample if each[1] != each[2]]
    for kind, text, masked in changed:
        print(f"## A changed {kind}\n\nBefore:\n{text}\n\nAfter:\n{masked}\n")
    everything = [each for pool in pools for each in pool]
    total = sum(text != masked for _, text, masked in everything)
    print(f"{len(changed)} of {len(sample)} changed; of all that they were drawn from, {total} of {len(everything)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
