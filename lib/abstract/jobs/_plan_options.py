"""Flags that the jobs which take an improvement plan share."""

from __future__ import annotations

import argparse
import os
from pathlib import Path


def add_plan(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("plan", metavar="PLAN", type=os.path.expanduser, help="the plan file, or - for standard input")
    add("--skill", metavar="DIR", help="a skill's folder, an agent's or command's file, or a name (the plan's own)")
    add("--root", metavar="DIR", type=Path, help="also allow files anywhere in this repository")
    add("--only", metavar="ITEMS", action="append", help="only these items, such as 1,3-5 or high")


def repeated(args: argparse.Namespace, *names: str) -> list[object]:
    """The words that give the same plan, items and named flags to the next command."""
    words: list[object] = [args.plan]
    for name in ("skill", "root", "only", *names):
        given = getattr(args, name)
        for value in filter(None, given if isinstance(given, list) else [given]):
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
    return words
