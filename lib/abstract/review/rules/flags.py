"""The flags with which it runs a script."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from abstract.review import passages
from abstract.review.bundle import Document
from abstract.review.names import nearest
from abstract.review.rule import PRACTICES, Hit, rule
from abstract.review.subject import Subject
from abstract.text import shell

if TYPE_CHECKING:  # few reviews need them
    from abstract.review.script_options import ScriptOptions
    from abstract.skill.commands import Prescription

_FLAG = re.compile(r"--[a-zA-Z][\w-]*")
_AFTER_A_SCRIPT = re.compile(r"\.(?:py|sh|[cm]?js|ts)\"?( (?:.*\\\n)*.*|\n)")
_PATH_BACKWARDS = re.compile(r"[\w./-]*", re.ASCII)
_ABRIDGED = re.compile(r"\.\.\.|…|\[[\w -]*\]|\$(?:ARGUMENTS|[@*]|\{?\w*(?:ARGS|FLAGS|OPTS))|<(?:arg|opt|flag)")
_MAX_COMMANDS = 300
_PARSER = {
    "scripts/merge.py": "import argparse\nparser = argparse.ArgumentParser()\n"
    'parser.add_argument("--into", required=True)\nparser.parse_args()'
}


@rule(
    "wrong-flag",
    "error",
    summary="A command gives a script a flag that its parser lacks, or leaves out one that it requires. The script is "
    "read, never run. Outside Python, where a stray flag may be ignored, this is a warning.",
    cure="Bring the command in line with the script.",
    source=PRACTICES,
    costs={"dependencies": 0.5, "examples": 0.3, "structural_integrity": 0.2},
    failing={"SKILL.md": "Run `python scripts/merge.py --output all.pdf`.", **_PARSER},
    passing={"SKILL.md": "Run `python scripts/merge.py --into all.pdf`.", **_PARSER},
)
def wrong_flag(subject: Subject) -> Iterator[Hit]:
    for name, script in _suspects(subject).items():
        from abstract.review import script_options
        from abstract.skill import commands

        if not (options := script_options.read(script.path, script.text)):
            continue
        said = set()
        for given in commands.of_program(subject.main.text, shell.basename(name)):
            if given.step.launcher[-1].endswith(name) and passages.is_live(subject.main, given.start + 1):
                for hit in _faults(subject.main, given, options):
                    if hit.message not in said:
                        said.add(hit.message)
                        yield hit


def _suspects(subject: Subject) -> dict[str, Document]:
    """The scripts worth parsing: a flag on their line is not in their source, or a required one is absent."""
    text, found = subject.main.text, {}
    if not (subject.project or subject.component.plugin or any(map(shell.SCRIPT.search, subject.named))):
        return {}
    for match in islice(_AFTER_A_SCRIPT.finditer(text, subject.main.body_offset), _MAX_COMMANDS):
        backwards = _PATH_BACKWARDS.match(passages.before(text, match.start())[::-1])
        name = ((backwards[0][::-1] if backwards else "") + text[match.start() : match.start(1)]).strip('"').lstrip("/")
        if name not in found and (script := _script(subject, name)):
            flags = _FLAG.findall(match[1])
            is_strange = any(
                f'"{f}"' not in script.text and f"'{f}'" not in script.text for f in flags if f != "--help"
            )
            if is_strange or _may_lack_a_flag(script.text, flags):
                found[name] = script
    return found


def _may_lack_a_flag(source: str, flags: list[str]) -> bool:
    declarations = source.split("add_argument(")[1:] if "required=True" in source else ()
    return any("required=True" in each and not any(flag in each[:100] for flag in flags) for each in declarations)


def _script(subject: Subject, name: str) -> Document | None:
    inside = name.rpartition(f"{subject.stem}/")[2]
    for base, path in (
        (subject.bundle.root, inside),
        (subject.project, name),
        (subject.component.plugin and subject.plugin_root, name),
    ):
        if base and subject.bundle.exists(f"{base}/{path}"):
            read = subject.bundle.read(subject.bundle.path(f"{base}/{path}"))
            return read if isinstance(read, Document) else None
    return None


def _faults(main: Document, given: Prescription, options: ScriptOptions) -> Iterator[Hit]:
    program, arguments = given.step.program, given.step.arguments
    arguments = arguments[: arguments.index("--")] if "--" in arguments else arguments
    flags = [flag for word in arguments if _FLAG.fullmatch(flag := word.partition("=")[0])]
    lines = main.outline.lines[given.start : given.end]
    strange = [flag for flag in flags if not options.takes(flag)]
    for flag in strange:
        line = given.start + 1 + next((row for row, text in enumerate(lines) if flag in text), 0)
        near = nearest(flag, options.flags)
        known = ", ".join(f"`{each}`" for each in sorted(options.flags - {"--help"}) if each.startswith("--"))
        cure = f"Write `{near}`, if that is meant." if near else f"It takes {known}." if 0 < len(known) < 200 else ""
        yield Hit(line, f"`{program}` has no flag `{flag}`", "", "" if program.endswith(".py") else "warning", cure)
    # In running text, a script's name with no arguments merely names it.
    is_whole = bool(arguments) or (not main.outline.prose[given.start] and len(given.step.launcher) > 1)
    is_cut = _ABRIDGED.search("\n".join(lines)) or {"--help", "-h", "--version"}.intersection(arguments)
    if is_whole and not strange and not is_cut and (missing := options.left_out(arguments)):
        shown = ", ".join(f"`{flag}`" for flag in missing)
        yield Hit(given.start + 1, f"`{program}` requires {shown}, which this leaves out")


RULES = (wrong_flag,)
