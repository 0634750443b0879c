"""Run every check. One that cannot be made is itself a problem, and stops no other."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from abstract.doctor import configuration, confinement, data, hooks, tools
from abstract.doctor.check import PROBLEM, Check
from abstract.errors import AbstractError

# Checking the settings may install jsonschema, and reading the transcripts fills the store, so the order matters.
_GENERAL = {
    "python": tools.python,
    "git": tools.git,
    "settings": configuration.files,
    "packages": tools.libraries,
    "sandbox": confinement.limits,
    "hooks": hooks.firing,
}
_OF_THE_STORE = {"transcripts": data.transcripts, "store": data.health, "changes": data.changes}


def examine() -> list[tuple[str, Check]]:
    obstacles = list(_guarded(data.obstacle))
    of_the_store = {"store": lambda: iter(obstacles)} if obstacles else _OF_THE_STORE
    found: dict[Check, str] = {}  # a broken settings file stops several checks, and is told once
    for name, checks in {**_GENERAL, **of_the_store, "crashes": hooks.crashes}.items():
        for check in _guarded(checks):
            found.setdefault(check, name)
    return [(name, check) for check, name in found.items()]


def _guarded(checks: Callable[[], Iterator[Check]]) -> Iterator[Check]:
    try:
        yield from checks()
    except AbstractError as error:
        yield Check(PROBLEM, f"{error.problem}.", error.cure)
    except OSError as error:
        yield Check(PROBLEM, f"{error.filename}: {error.strerror}.", "Check the path, its permissions and the disk.")
