"""How often the user's edits find their owner, in seeded histories: `authorship.py [FIRST SEED] [HISTORIES]`."""

from __future__ import annotations

import importlib
import json
import os
import subprocess
import sys
from collections import Counter
from unittest import mock

from timing import ROOT, scratch_home, script

sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests")]

STEPS = 14


def score(seed: int, hooks: bool) -> Counter[str]:
    with scratch_home() as (home, env), mock.patch.dict(os.environ, env, clear=True):
        (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n", encoding="utf-8")
        history = importlib.import_module("support.delivery_history").History(seed, home / "work/project", hooks)
        command = list(map(str, script("retrospect", "--json")))
        found = subprocess.run(command, cwd=history.live(STEPS).root, capture_output=True, check=True)
        return Counter(history.score(json.loads(found.stdout)["hunks"]))


def main(first: int = 1000, count: int = 40) -> None:
    for hooks in (True, False):
        total = sum((score(seed, hooks) for seed in range(first, first + count)), Counter[str]())
        print(
            f"{'with snapshots' if hooks else 'from transcripts alone'}: {total['right']} of {total['edits']} edits to "
            f"the right owner; {total['wrongly_mine']} of {total['others']} other changes put down to the user"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
