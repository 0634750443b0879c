#!/usr/bin/env python3
"""Print every speed and memory ratio beside its peer. Exits 1 if one misses its target.

Each part makes its own data unless it is given a folder. The peers are installed from npm on first use.
"""

from __future__ import annotations

import argparse
import importlib
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import ROOT, Ratio

sys.path.insert(0, str(ROOT / "lib"))

from abstract import terminal

# Each part, with the option that names its data.
PARTS = {
    "history": "history",
    "curate": "history",
    "hooks": "",
    "review": "skills",
    "plans": "skills",
    "commits": "",
    "retro": "",
    "workplan": "",
    "scale": "",
    "team": "",
    "verdicts": "",
}


def row(ratio: Ratio) -> list[str]:
    ours, theirs = (_amount(value, ratio.unit) for value in (ratio.ours, ratio.theirs))
    factor = f"{ratio.ours / ratio.theirs:.2f}×"
    return [ratio.what, ours, ratio.peer, theirs, factor, f"{ratio.target:g}×", "yes" if _met(ratio) else "NO"]


def _met(ratio: Ratio) -> bool:
    return ratio.ours <= ratio.theirs * ratio.target


def _amount(value: float, unit: str) -> str:
    return f"{value * 1000:.0f} ms" if unit == "s" and value < 1 else f"{value:.3g} {unit}"


def _measure(part: str, folder: Path | None) -> list[Ratio]:
    return list(importlib.import_module(part).measure(folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these of: {' '.join(PARTS)}")
    parser.add_argument("--history", type=Path, metavar="DIR", help="real transcripts")
    parser.add_argument("--skills", type=Path, metavar="DIR", help="real skill libraries")
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"there is no part called {unknown.pop()}")
    ratios = []
    for part in args.parts or PARTS:
        terminal.notice(f"measuring {part}")
        folder = vars(args).get(PARTS[part])
        # Each part has a process of its own: a child's peak memory starts from its parent's, which a part can swell.
        with ProcessPoolExecutor(1) as process:
            ratios += process.submit(_measure, part, folder and folder.resolve()).result()
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    header = ("What", "Ours", "Beside", "Theirs", "Ratio", "Target", "Met")
    print(terminal.table(header, map(row, ratios), right=("Ours", "Theirs", "Ratio", "Target")))
    return 0 if all(map(_met, ratios)) else 1


if __name__ == "__main__":
    sys.exit(main())
