"""Estimate the tokens that loading a skill, agent or command costs.

It counts four characters as a token, and adds 20% for frontmatter and 50% for fenced code. Up to 2,000 tokens is
called optimal, and over 4,000 excessive.
"""

from __future__ import annotations

import argparse
from typing import Any

from abstract import paths, terminal
from abstract.jobs import _size_options
from abstract.markup import one_line
from abstract.review.sizes import Size

EXAMPLE = ".claude/skills/deploy --include-dependencies"

_KEYS = ("path", "name", "tokens", "frontmatter_tokens", "prose_tokens", "code_tokens", "rating", "dependencies")
_COLUMNS = ("Tokens", "Frontmatter", "Prose", "Code", "With references")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _size_options.add_arguments(parser)
    parser.add_argument("--include-dependencies", action="store_true", help="also count the references that it names")


def run(args: argparse.Namespace) -> int:
    found = _size_options.measure(args, args.include_dependencies)
    total = sum(map(_total, found))
    if args.format == "json":
        terminal.print_json({"skills": [_as_json(size) for size in found], "total_tokens": total})
    elif args.format == "table":
        columns = _COLUMNS[: 5 if args.include_dependencies else 4]
        rows = [(size.name, size.rating, *_counts(size)[: len(columns)]) for size in found]
        print(terminal.table(("Name", "Rating", *columns), rows, right=columns))
    elif args.format == "text":
        for size in found:
            _show(size, args)
    if args.format == "summary" or (args.format != "json" and len(found) > 1 and not args.quiet):
        ratings = [size.rating for size in found]
        tally = ", ".join(f"{ratings.count(rating):,} {rating}" for rating in sorted(set(ratings)))
        print(f"{total:,} tokens in {terminal.plural(len(found), 'file')}: {tally}.")
    return _size_options.finish(args, found)


def _total(size: Size) -> int:
    return size.tokens + sum(size.dependencies.values())


def _counts(size: Size) -> list[str]:
    return [f"{n:,}" for n in (size.tokens, size.frontmatter_tokens, size.prose_tokens, size.code_tokens, _total(size))]


def _as_json(size: Size) -> dict[str, Any]:
    return {**{key: getattr(size, key) for key in _KEYS}, "total_tokens": _total(size), "problem": size.problem}


def _show(size: Size, args: argparse.Namespace) -> None:
    own, frontmatter, prose, code, total = _counts(size)
    print(f"{terminal.paint(one_line(size.name), 'bold')}  {own} tokens, {size.rating}")
    if args.quiet:
        return
    print(f"  frontmatter {frontmatter}, prose {prose}, code {code}")
    for path, count in size.dependencies.items():
        print(f"  + {count:,} {one_line(paths.shorten(path))}")
    if size.dependencies:
        print(f"  {total} if every reference is read")
    if args.verbose:
        _size_options.print_sections(size.sections)
