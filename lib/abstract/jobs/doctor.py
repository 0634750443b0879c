"""Check the installation, and say what is stored where.

It looks at Python, git, the packages, settings, hooks, transcripts and the store, and
gives each problem its cure. Exits 1 if there is a problem.
"""

from __future__ import annotations

import argparse
import textwrap

from abstract import __version__, paths, terminal
from abstract.doctor import examination, inventory
from abstract.doctor.check import NOTE, OK, PROBLEM, Check
from abstract.jobs import _options
from abstract.markup import one_line

EXAMPLE = "--json"

_COLOURS = {OK: "green", NOTE: "yellow", PROBLEM: "red"}
_STATUS_WIDTH, _NAME_WIDTH, _NARROWEST = 9, 13, 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    checks, places = examination.examine(), inventory.places()
    problems = sum(check.status == PROBLEM for _, check in checks)
    if args.json:
        listed = [{"name": name, **check._asdict()} for name, check in checks]
        stored = [place._asdict() for place in places]
        terminal.print_json({"ok": not problems, "release": __version__, "checks": listed, "stored": stored})
        return int(problems > 0)
    print(f"abstract {__version__}: {terminal.plural(problems, 'problem') if problems else 'no problems'}\n")
    for name, check in checks:
        _show(name, check)
    print("\n" + terminal.paint("What is stored where", "bold"))
    for place in places:  # not a table, which would cut the paths to fit
        print(f"{_size(place.bytes):>9}  {one_line(paths.shorten(place.path))}")
        print(terminal.paint(f"{'':9}  {place.what}; kept {place.kept}", "dim"))
    again = f"apply the cures above, then run {terminal.command('doctor')} again"
    terminal.next_step(again if problems else terminal.command("improve_skills"))
    return int(problems > 0)


def _show(name: str, check: Check) -> None:
    """A cure is not wrapped, so that its command can be pasted."""
    indent, room, message = " " * (_STATUS_WIDTH + _NAME_WIDTH), terminal.columns(), one_line(check.message)
    lines = textwrap.wrap(message, max(room, _NARROWEST) - len(indent), break_on_hyphens=False) if room else [message]
    lines += [f"Cure: {one_line(check.cure).removeprefix('Run: ')}"] if check.cure else []
    status = terminal.paint(check.status.ljust(_STATUS_WIDTH), _COLOURS[check.status])
    print(status + name.ljust(_NAME_WIDTH) + f"\n{indent}".join(lines))


def _size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB" if count >= 1e3 else f"{count} B"
