"""What `token_estimator` and `skill_analyzer` share."""

from __future__ import annotations

import argparse

from abstract import terminal
from abstract.errors import AbstractError
from abstract.review import selection, sizes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a skill, an agent or command, or a folder of them")
    parser.add_argument("--file", action="append", default=[], metavar="FILE", help="the same as PATH")
    parser.add_argument("-d", "--directory", action="append", default=[], metavar="DIR", help="the same as PATH")
    parser.add_argument(
        "-f",
        "--format",
        choices=("text", "json", "summary", "table"),
        default="text",
        help="the form of the output (text)",
    )
    loudness = parser.add_mutually_exclusive_group()
    loudness.add_argument("-v", "--verbose", action="store_true", help="also list every section")
    loudness.add_argument("-q", "--quiet", action="store_true", help="one line for each, and no advice")


def measure(args: argparse.Namespace, dependencies: bool = False) -> list[sizes.Size]:
    given = [*args.paths, *args.file, *args.directory]
    if not given:
        raise AbstractError("no skill was given", "Give a path, --file or --directory.")
    components = selection.select(given).components
    found = [sizes.measure(each, dependencies) for each in terminal.progress(components, "Measuring", len(components))]
    if len(found) == 1 and found[0].problem:
        raise AbstractError(found[0].problem, "Check that it is the right file.")
    for size in found:
        if size.problem:
            terminal.notice(f"skipped: {size.problem}")
    return found


def print_sections(sections: list[sizes.Section]) -> None:
    rows = [(section.title, section.line, section.lines, f"{section.tokens:,}") for section in sections]
    if rows:
        table = terminal.table(("Section", "At line", "Lines", "Tokens"), rows, right=("At line", "Lines", "Tokens"))
        print("  " + table.replace("\n", "\n  "))


def finish(args: argparse.Namespace, found: list[sizes.Size]) -> int:
    if args.format != "json" and not args.quiet:
        largest = max(found, key=lambda size: size.tokens).path
        terminal.next_step(
            f"review {'it' if len(found) == 1 else 'the largest'}: {terminal.command('review', largest)}"
        )
    return 1 if any(size.problem for size in found) else 0
