"""What a person sees: results on stdout, notices and progress on stderr."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_GAP = "  "
_NARROWEST_COLUMN = 8


def notice(message: str) -> None:
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()  # or, where the two streams are merged, this would land in the middle of a line
    print(f"abstract: {message}", file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json_text(value, indent=2))


def json_text(value: object, indent: int | None = None) -> str:
    """Readable in any language where the console allows it, and valid JSON where it does not."""
    return json.dumps(value, indent=indent, ensure_ascii=(sys.stdout.encoding or "").lower() != "utf-8")


def plural(count: int, noun: str, many: str = "") -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def paint(text: str, style: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def command(job: str, *arguments: object) -> str:
    """A command line to paste, in the form in which the user reaches this copy of the program."""
    import shlex

    scripts = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "scripts")
    script = os.path.join(scripts, f"{job}.py")
    quote: Callable[[str], str] = shlex.quote
    if not os.path.exists(script):
        program = f"abstract {job.replace('_', '-')}"
    elif os.environ.get("ABSTRACT_LAUNCHER") == "run.sh":
        program = f"sh {_as_in_prompts(os.path.join(scripts, 'run.sh'))} {job}.py"
    elif os.environ.get("ABSTRACT_LAUNCHER") == "run.ps1":
        program, quote = f"& {_in_powershell(os.path.join(scripts, 'run.ps1'))} {job}.py", _in_powershell
    elif sys.platform == "win32":
        program, quote = f"python {_on_windows(script)}", _on_windows
    else:
        program = f"python3 {shlex.quote(script)}"
    return " ".join([program, *(quote(str(argument)) for argument in arguments)])


def _as_in_prompts(launcher: str) -> str:
    """Claude Code matches its rules against a command as it is written, so links, slashes and quotes must stay."""
    import shlex

    given = os.environ.get("ABSTRACT_STARTED_AS", "")
    is_same = os.path.isabs(given) and os.path.realpath(given) == os.path.realpath(launcher)
    path = given if is_same else launcher.replace(os.sep, "/")
    return shlex.quote(path) if set(path) & set('"$`!') or "\\\\" in path else f'"{path}"'


def _in_powershell(word: str) -> str:
    plain = word.replace("-", "").isalpha()  # `1e5`, which an id can be, would be read as a number
    return word if plain else "'" + "".join(c * 2 if c in "'‘’‚‛" else c for c in word) + "'"


def _on_windows(word: str) -> str:
    """Double quotes mean the same in cmd, PowerShell and Git Bash, unless they hold what one of those expands."""
    import shlex

    safe = not set(word) & set('"$`!%“”') and not word.endswith("\\")
    return f'"{word}"' if safe and shlex.quote(word) != word else shlex.quote(word)


def next_step(text: str) -> None:
    print(f"\n{paint('Next:', 'bold')} {text}")


def columns() -> int | None:
    """The width to fit. A pipe has none, so nothing is cut from it."""
    if os.environ.get("COLUMNS", "").isdigit():
        return int(os.environ["COLUMNS"]) or None
    return (os.get_terminal_size(sys.stdout.fileno()).columns or None) if sys.stdout.isatty() else None


def width(text: str) -> int:
    """Terminal cells: two for an East Asian wide character, none for a combining mark."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    return sum(0 if category(c) in ("Mn", "Me", "Cf") else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def clip(text: str, cells: int) -> str:
    if width(text) <= cells:
        return text
    text = text[:cells]
    while text and width(text) >= cells:
        text = text[:-1]
    return text + "…"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()) -> str:
    """Aligned columns; the widest give way to fit the terminal. `right` names the columns of numbers."""
    from abstract.markup import one_line

    grid = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(width(row[index]) for row in grid) for index in range(len(header))]
    room = columns()
    while room and sum(widths) + len(_GAP) * (len(widths) - 1) > room and max(widths) > _NARROWEST_COLUMN:
        widths[widths.index(max(widths))] -= 1

    def cell(text: str, name: str, cells: int) -> str:
        text = clip(text, cells)
        padding = " " * (cells - width(text))
        return padding + text if name in right else text + padding

    lines = [_GAP.join(map(cell, row, header, widths)).rstrip() for row in grid]
    lines = [clip(line, room) for line in lines] if room else lines
    return "\n".join([paint(lines[0], "bold"), *lines[1:]])


def progress(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Yield the items, counting them on stderr once the work has proved long."""
    live = sys.stderr.isatty()
    due, shown = time.monotonic() + (0.5 if live else 2), False
    try:
        for done, item in enumerate(items):
            if time.monotonic() >= due:
                sys.stderr.write(f"\r{label}: {done:,}/{total:,}" if live else f"{label}: {done:,}/{total:,}\n")
                sys.stderr.flush()
                due, shown = time.monotonic() + (0.1 if live else 5), True
            yield item
    finally:
        if shown and live:
            sys.stderr.write("\r\x1b[K")
