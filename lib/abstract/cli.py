"""Run a job, from its script or as `abstract <job>`, and turn each failure into one line."""

from __future__ import annotations

import argparse
import contextlib
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from abstract import __version__, announcements, sandbox
from abstract.errors import AbstractError

_INTERRUPTED, _BROKEN_PIPE = 130, 141
_HELP_WIDTH = 80


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AbstractError(message, f"See `{self.prog} --help`.")


def job_names() -> list[str]:
    names = os.listdir(os.path.join(os.path.dirname(__file__), "jobs"))
    return sorted(name[:-3] for name in names if name.endswith(".py") and not name.startswith("_"))


def build_parser(name: str, program: str) -> argparse.ArgumentParser:
    job = _load(name)
    parser = _Parser(
        prog=program,
        description=job.__doc__,
        epilog=f"example:\n  {program} {job.EXAMPLE}".rstrip(),
        # Left to find the width itself, argparse imports `shutil`, which every job would pay for.
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=_HELP_WIDTH),
        allow_abbrev=False,  # `--y` must never stand for `--yes`
    )
    job.add_arguments(parser)
    return parser


def run_job(name: str, arguments: Sequence[str], program: str | None = None) -> int:
    _set_up_streams()
    gc.set_threshold(100_000)  # jobs hold many records and make few cycles
    announcements.take()  # those of an earlier caller in this process
    job = _load(name)
    usage_exit = getattr(job, "USAGE_EXIT", 2)
    try:
        code = _carry_out(name, build_parser(name, program or f"{name}.py").parse_args(arguments))
        sys.stdout.flush()
        announcements.take()  # the job has told of its writes itself
    except AbstractError as error:
        return _fail(str(error), usage_exit if error.exit_code == 2 else error.exit_code)
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return _BROKEN_PIPE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}. Check the path, its permissions and the disk.", usage_exit)
    except Exception as error:
        from abstract import crashes

        return _fail(crashes.record(name, error), getattr(job, "CRASH_EXIT", 3))
    finally:
        _announce(announcements.take(), as_result="--json" not in arguments)
    return code


def restart_in_utf8(*program: str) -> None:
    """Hosts name files in UTF-8 whatever the locale. In another, `résumé` on disk would pass for a second skill."""
    if sys.getfilesystemencoding() != "utf-8":
        options = ["-I"] * sys.flags.isolated + ["-X", "utf8", *program]
        os.execv(sys.executable, [*map(os.fsencode, [sys.executable, *options]), *map(_in_utf8, sys.argv[1:])])


def _in_utf8(argument: str) -> bytes:
    """The host's arguments already are; those typed at such a terminal are not."""
    try:
        return os.fsencode(argument).decode("utf-8").encode("utf-8")
    except UnicodeDecodeError:
        return argument.encode("utf-8", "surrogateescape")


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        restart_in_utf8("-m", "abstract")
    _set_up_streams()
    first, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if first == "--version":
        print(f"abstract {__version__}")
        return 0
    if first in ("-h", "--help", "help"):
        from abstract.jobs import _index

        print(_index.text({name: _load(name).__doc__.splitlines()[0] for name in job_names()}))
        return 0
    name = first.replace("-", "_")
    if name not in job_names():
        return _fail(f"there is no job called {first!r}. See `abstract --help`.", 2)
    return run_job(name, rest, f"abstract {name.replace('_', '-')}")


def _set_up_streams() -> None:
    """What reads a pipe expects UTF-8, though Windows would give it cp1252. A console keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")  # or one odd character would end the job


def _carry_out(name: str, args: argparse.Namespace) -> int:
    """Every job that takes `--yes` keeps a record in the state folder, so where it cannot, it does not begin."""
    if getattr(args, "yes", False) and sandbox.confines():
        raise _stopped(name, "anything, so nothing was changed")
    try:
        code: int = _load(name).run(args)
    except Exception as error:
        if sandbox.caused(error):
            file = getattr(error, "filename2", None) or getattr(error, "filename", None)
            raise _stopped(name, f"in {os.path.dirname(file)}" if file else "what it has to keep") from None
        raise
    return code


def _stopped(name: str, what: str) -> AbstractError:
    from abstract import terminal

    problem = f"Claude Code's sandbox stops {name} from writing {what}"
    return AbstractError(problem, sandbox.cure(terminal.command(name)))


def _load(name: str) -> Any:
    return importlib.import_module(f"abstract.jobs.{name}")


def _announce(lines: list[str], as_result: bool) -> None:
    """On stderr as well, since what failed may be the writing of the result."""
    if lines:
        with contextlib.suppress(OSError):
            print(f"abstract: this was written before the job stopped: {'; '.join(lines)}", file=sys.stderr, flush=True)
    if lines and as_result:
        with contextlib.suppress(OSError):
            print(*lines, sep="\n", flush=True)


def _fail(message: str, code: int) -> int:
    from abstract import markup, terminal

    terminal.notice(markup.printable(message).replace("\n", " "))
    return code
