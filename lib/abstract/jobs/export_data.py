"""Write runs, ratings, changes and labels to a file, for teammates or a collector.

It holds names, times, counts and outcomes. Prompts, errors, remarks and diffs stay
out unless you ask for them, and nothing is sent anywhere.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from abstract import clock, owned, paths, store, terminal
from abstract.errors import AbstractError
from abstract.jobs import _options
from abstract.markup import one_line
from abstract.runs import catch_up
from abstract.runs.stored import history
from abstract.team import bundle, gathering, otlp

EXAMPLE = "--out mine.jsonl"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="FILE", help="where to write; - is standard output")
    parser.add_argument(
        "--format", choices=("bundle", "otlp"), default="bundle", help="otlp is OpenTelemetry logs as JSON (bundle)"
    )
    parser.add_argument("--include-text", action="store_true", help="add prompts, errors, remarks and diffs, redacted")
    parser.add_argument("--own", action="store_true", help="leave out what was imported from teammates")
    parser.add_argument("--days", type=_options.count, default=0, metavar="N", help="how far back to go; 0 is all (0)")
    _options.add_skill(parser)
    _options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    path = _destination(args)
    with store.connect() as db:
        catch_up.show_skipped(catch_up.catch_up(db))
        skill = history.canonical_name(db, args.skill) if args.skill is not None else None
        records = gathering.records(db, gathering.ExportChoice(args.days, skill, args.include_text, args.own))
    if skill is not None and not records:
        raise AbstractError(f"nothing is recorded of {skill!r}", f"`{terminal.command('runs')}` lists what has run.")
    now = clock.stamp()
    text = otlp.render(records, now) if args.format == "otlp" else bundle.render(records, now, args.include_text)
    if path is None:
        sys.stdout.write(text)
        return 0
    owned.write(path, text, _EXPORT, mode=0o600 if args.include_text else None)
    counts = Counter(record["type"] for record in records)
    if args.json:
        result = {"file": str(path), "format": args.format, "includes_text": args.include_text}
        terminal.print_json({**result, **{f"{kind}s": counts[kind] for kind in bundle.TYPES}})
    else:
        _show(args, path, counts)
    return 0


def _destination(args: argparse.Namespace) -> Path | None:
    if args.out == "-":
        if args.json:
            raise AbstractError("--out - and --json both want standard output", "Give a file, or leave out --json.")
        return None
    path = Path(os.path.abspath(os.path.expanduser(args.out)))
    if path.is_dir() or args.out.endswith(("/", os.sep)):
        raise AbstractError(f"--out {args.out!r} is a folder", "Give a file, such as mine.jsonl.")
    owned.check(path, _EXPORT)
    return path


def _is_an_export(text: str) -> bool:
    ours = (f'"format":"{bundle.FORMAT}"', '"service.name","value":{"stringValue":"abstract"}')
    return any(sign in text[:500].partition("\n")[0] for sign in ours)


_EXPORT = owned.Output("an export", _is_an_export, "Give another --out.")


def _show(args: argparse.Namespace, path: Path, counts: Counter[str]) -> None:
    *most, last = (terminal.plural(counts[kind], kind) for kind in bundle.TYPES)
    print(f"Wrote {', '.join(most)} and {last} to {one_line(paths.shorten(path))}.")
    if args.include_text:
        print("It holds prompts, errors and diffs. Redaction can miss a secret, so read it before you share it.")
    else:
        print("It holds no prompts, error text or paths.")
    if args.format == "otlp":
        terminal.next_step("give it to your collector's otlpjsonfile receiver, or post each line to /v1/logs")
    else:
        terminal.next_step(f"a teammate adds it with {terminal.command('import_data', one_line(path.name))}")
