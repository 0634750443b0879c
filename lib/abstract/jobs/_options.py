"""Flags that several jobs share."""

from __future__ import annotations

import argparse

from abstract.terminal import command, plural


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def number(text: str) -> float:
    try:
        if 0 <= float(text) < float("inf"):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number, 0 or more")


def add_days(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--days", type=count, default=30, metavar="N", help="how far back to look; 0 is all (30)")


def period(days: int) -> str:
    """What --days chose, in words."""
    return f"in the last {plural(days, 'day')}" if days else "on record"


def add_skill(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--skill", metavar="NAME", help="only this skill, command or agent")


def look_command(args: argparse.Namespace, job: str, *arguments: object) -> str:
    """A next step that only shows something. After `preview` it is one too, since that needs no permission."""
    return command("preview", job, *arguments) if getattr(args, "is_preview", False) else command(job, *arguments)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
