"""Whether a script or a data file parses. Nothing is run."""

from __future__ import annotations

import ast
import re
import shutil
import warnings

from abstract import files, markup, packages
from abstract.errors import UnreadableFile
from abstract.plan import languages


def error(name: str, text: str) -> str:
    """What is wrong with the text, for a file of this name; "" if nothing is, or if we cannot tell."""
    check = {"json": _json, "yaml": _yaml, "python": _python, "bash": _shell}.get(languages.for_file(name))
    return markup.one_line(check(text), 200) if check else ""


def _json(text: str) -> str:
    try:
        files.parse_json(text, "it")
    except UnreadableFile as failure:
        return failure.problem
    return ""


def _yaml(text: str) -> str:
    yaml = packages.require("yaml")
    try:
        for _ in yaml.parse(text):  # events only, so aliases are not expanded
            pass
    except yaml.YAMLError as failure:
        return str(failure)
    return ""


def _python(text: str) -> str:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(text)
    except SyntaxError as failure:
        return f"line {failure.lineno}: {failure.msg}"
    except (RecursionError, MemoryError):
        return "it is nested too deeply"
    return ""


def _shell(text: str) -> str:
    import subprocess

    bash = shutil.which("bash")
    if not bash or re.match(r"#!(?!.*\b(?:ba|da)?sh\b)", text):
        return ""
    result = subprocess.run([bash, "-n", "-O", "extglob"], input=text.encode(), capture_output=True)
    return result.stderr.decode(errors="replace").replace(f"{bash}: ", "") if result.returncode else ""
