"""Keep a bug's traceback off the screen and in a log that is ready to paste."""

from __future__ import annotations

import sys
import traceback

from abstract import __version__, clock, files, markup, paths, redaction


def record(where: str, error: BaseException) -> str:
    """Write the log, and return the one line to show."""
    summary = markup.one_line(redaction.redact(f"a bug in {where}: {type(error).__name__}: {error}"), 300)
    trace = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    header = f"{clock.stamp()} {where}\nabstract {__version__}, Python {sys.version.split()[0]}, {sys.platform}"
    try:
        log = paths.state_dir() / "crash.log"
        files.write_atomic(log, f"{header}\n\n{redaction.redact(trace)}")
    except OSError:
        return summary
    return f"{summary}. Please report it with {log}."
