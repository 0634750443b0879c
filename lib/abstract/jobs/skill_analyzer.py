"""Say whether a skill is large enough to split, and which sections are its largest.

Advises splitting above the line threshold, 3 top-level headings or 2,048 tokens, and warns above 1,500 tokens.
"""

from __future__ import annotations

import argparse
from typing import Any

from abstract import terminal
from abstract.jobs import _options, _size_options
from abstract.markup import one_line
from abstract.review import sizes
from abstract.review.sizes import Size

EXAMPLE = ".claude/skills --threshold 200"

_KEYS = ("path", "name", "lines", "words", "tokens", "titles", "code_blocks", "problem")
_LARGEST = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _size_options.add_arguments(parser)
    parser.add_argument(
        "-t", "--threshold", type=_options.count, default=150, metavar="N", help="advise splitting above N lines (150)"
    )


def run(args: argparse.Namespace) -> int:
    found = _size_options.measure(args)
    if args.format == "json":
        terminal.print_json({"skills": [_as_json(size, args.threshold) for size in found]})
    elif args.format == "table":
        rows = [(size.name, size.lines, f"{size.tokens:,}", _advice(size, args.threshold)) for size in found]
        print(terminal.table(("Name", "Lines", "Tokens", "Advice"), rows, right=("Lines", "Tokens")))
    elif args.format == "text":
        for size in found:
            _show(size, args)
    if args.format == "summary" or (args.format != "json" and len(found) > 1 and not args.quiet):
        large = sum(bool(sizes.reasons_to_split(size, args.threshold)) for size in found)
        print(f"{large:,} of {terminal.plural(len(found), 'file')} could be split.")
    return _size_options.finish(args, found)


def _advice(size: Size, threshold: int) -> str:
    if reasons := sizes.reasons_to_split(size, threshold):
        return f"consider splitting: {'; '.join(reasons)}"
    return "unreadable" if size.problem else "; ".join(sizes.warnings(size)) or "no need to split"


def _as_json(size: Size, threshold: int) -> dict[str, Any]:
    reasons = sizes.reasons_to_split(size, threshold)
    return {
        **{key: getattr(size, key) for key in _KEYS},
        "split": bool(reasons),
        "reasons": reasons,
        "warnings": sizes.warnings(size),
        "sections": [section._asdict() for section in size.sections],
    }


def _show(size: Size, args: argparse.Namespace) -> None:
    print(f"{terminal.paint(one_line(size.name), 'bold')}  {_advice(size, args.threshold)}")
    if args.quiet:
        return
    counts = {"line": size.lines, "word": size.words, "token": size.tokens, "code block": size.code_blocks}
    print("  " + ", ".join(terminal.plural(count, noun) for noun, count in counts.items()))
    if args.verbose or sizes.reasons_to_split(size, args.threshold):
        _size_options.print_sections(size.sections[: None if args.verbose else _LARGEST])
