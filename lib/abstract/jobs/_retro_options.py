"""Flags that the retrospective's jobs share."""

from __future__ import annotations

import argparse
import re

from abstract.errors import AbstractError
from abstract.jobs import _options


def add_dataset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dataset", metavar="FILE", help="the label dataset; counts go beside it")
    parser.add_argument("--plugin-data", metavar="DIR", help="keep the datasets in DIR/self-improvement")


def add_worktask(parser: argparse.ArgumentParser, run_index: int | None) -> None:
    parser.add_argument("--worktask-id", metavar="ID", help="the piece of work that was delivered")
    parser.add_argument("--run-index", type=_options.count, default=run_index, metavar="N", help="which run of it")
    parser.add_argument("--stage", type=_stage, default="ST", help="the stage that is recording (ST)")


def add_self_test(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--self-test", action="store_true", help="check this copy on known values; exit 2 if it fails")


def require(args: argparse.Namespace, *names: str) -> None:
    """Not argparse's `required`, since `--self-test` needs none of them."""
    missing = [f"--{name.replace('_', '-')}" for name in names if getattr(args, name) in (None, "")]
    if missing:
        raise AbstractError(f"{', '.join(missing)} must be given", "See --help.")


def _stage(text: str) -> str:
    if not re.fullmatch(r"[A-Z]{2}[0-9]*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a stage code such as ST or DV1")
    return text
