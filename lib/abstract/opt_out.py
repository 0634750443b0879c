"""Whether anything may be collected in a folder or from a session. Hooks ask this too, so it imports next to nothing.

A settings file can go with its branch or its folder, so the sessions that it covered are remembered. Each is an empty
file, which needs no lock and outlives the store.
"""

from __future__ import annotations

import os

from abstract import folders, quick_json

_IN_A_PROJECT = "/.abstract/settings.json"


def settings_files(folder: str) -> list[str]:
    """The user's, and those in and above the folder: an opt-out covers the folders below it."""
    return [folders.state("settings.json"), *(each + _IN_A_PROJECT for each in _above(folder))]


def collects(folder: str) -> bool:
    """As things stand now. Settings that cannot be read may hold an opt-out, so they count as one."""
    return all(_says(file) is True for file in settings_files(folder))


def covers(session: str, folder: str, throughout: bool = False) -> bool:
    """Whether what a session did in a folder stays out, now or since an earlier look. `session` is its transcript.

    With `throughout`, the session began there, and all of it stays out.
    """
    if is_remembered(session):
        return True
    answer = _says(folders.state("settings.json"))
    covered = answer is not True
    # Pausing everywhere for a day must not cost the month before it.
    if answer is False and _modified(session) >= _modified(folders.state("settings.json")):
        remember(session)
    answers = {each: _says(each + _IN_A_PROJECT) for each in _above(folder)}
    if all(answers.values()) and not _remembers_any():
        return covered
    for each, answer in answers.items():
        place = _digest(each)
        part = f"{_name(session)}.{place}"
        # A session that no hook saw is known only by its folder, which may since have been moved or deleted.
        if answer is False or (os.path.exists(_marker(place)) and not os.path.isdir(each)):
            _mark(place)
            _mark(_name(session) if throughout or not session else part)
            covered = True
        covered = covered or answer is None or os.path.exists(_marker(part))
    return covered


def remember(session: str) -> None:
    _mark(_name(session))


def is_remembered(session: str) -> bool:
    return bool(session) and _remembers_any() and os.path.exists(_marker(_name(session)))


def _remembers_any() -> bool:
    """Most people never opt out, and this spares their hooks a look for each folder's markers."""
    return os.path.isdir(_marker(""))


def _says(file: str) -> bool | None:
    """Whether to collect, or None if that is not clear. `Collect` and `collection` are plainly meant as `collect`."""
    if not os.path.isfile(file):
        return True
    try:
        values = quick_json.read_object(file)
    except (OSError, ValueError, TypeError):
        return False if _meant_off(file) else None
    given = [value for key, value in values.items() if str(key).strip().lower().startswith(("collect", "colect"))]
    return all(value is True for value in given) or (None if given in (["true"], [1]) else False)


def _meant_off(file: str) -> bool:
    try:
        with open(file, "rb") as broken:
            return any(b"false" in after[:12] for after in broken.read().lower().split(b"collect")[1:])
    except OSError:
        return False


def _above(folder: str) -> list[str]:
    """Also above where a link leads, and above the checkout that a linked worktree belongs to."""
    if not os.path.isabs(folder):
        return []
    twins = [folder] if "\0" in folder else [folder, os.path.realpath(folder), folders.in_main_tree(folder)]
    return list(dict.fromkeys(each for twin in twins for each in folders.upwards(twin)))


def _name(session: str) -> str:
    """The same after its folder has been renamed with the project, and after the host has compressed it."""
    return _digest(os.path.basename(session).removesuffix(".zst")) if session else ""


def _digest(text: str) -> str:
    import zlib  # far quicker to import than hashlib

    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _mark(name: str) -> None:
    from abstract import sandbox  # most hooks never get here

    if name and not os.path.exists(_marker(name)) and not sandbox.confines():  # there, the hooks do it
        os.makedirs(folders.state(), 0o700, exist_ok=True)
        os.makedirs(_marker(""), exist_ok=True)
        os.close(os.open(_marker(name), os.O_CREAT | os.O_WRONLY, 0o600))


def _marker(name: str) -> str:
    return folders.state("opted-out", name)


def _modified(path: str) -> float:
    """A transcript that does not exist yet is about to be written."""
    return os.path.getmtime(path) if os.path.exists(path) else float("inf")
