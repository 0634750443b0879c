"""The bundled scripts that the skill tells the model to use."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from abstract.review import imports
from abstract.review.bundle import Document, line_at
from abstract.review.rule import PRACTICES, SKILLS, SPECIFICATION, Hit, rule
from abstract.review.subject import SCRIPT_SUFFIXES, Subject

# What can fail, and what shows that the author thought of it.
_PYTHON = (
    re.compile(r"""\b(?:open\((?![^\n]{0,200}['"][wa]b?['"])|(?:urlopen|requests\.\w+|subprocess\.\w+|read_\w+)\()"""),
    ("except", "raise ", "exit(", "assert ", ".error(", "check=True", "raise_for_status", ".exists(", "SystemExit"),
)
_SHELL = (
    re.compile(r"\n[ \t]*[^\s#].*\n[ \t\n]*[^\s#]"),
    ("set -e", "errexit", "||", "exit 1", "exit 2", "trap ", "$?", "if ", "sh -e", ":?"),
)
_JAVASCRIPT = (
    re.compile(r"\b(?:readFile\w*|fetch|exec\w*|spawn\w*)\("),
    ("catch", "throw ", "exit(", "'error'", '"error"'),
)
_MANIFESTS = re.compile(
    r"(?:^|/)(?:requirements[\w-]*\.txt|pyproject\.toml|package\.json|setup\.py|environment\.ya?ml)$"
)
_LEAD = r"(?:\n(?:\$ )?\"?(?:\./|\$\{CLAUDE_SKILL_DIR\}/)?|`\./)"
_ARGUMENT = r"""\"?(?: [\w"'$.<\[/~{]| --?\w|[\n`])"""
_RUN = "Run `python scripts/merge.py`."


def _scripts(subject: Subject) -> list[Document]:
    """Those that the skill names. Examples and templates are there to be read and adapted."""
    names = (name for name in subject.named if name.endswith(SCRIPT_SUFFIXES))
    return subject.documents([name for name in names if name.startswith(("scripts/", "bin/")) or "/" not in name])


@rule(
    "no-error-handling",
    "warning",
    summary="A script reads files or the network, or runs commands, and never deals with a failure.",
    cure="Check its input, and exit with a line that says what went wrong. In a shell script, start with `set -e`.",
    source=PRACTICES,
    costs={"error_handling": 0.5, "structural_integrity": 0.06},
    failing={"SKILL.md": _RUN, "scripts/merge.py": "import sys\nprint(open(sys.argv[1]).read())"},
    passing={
        "SKILL.md": _RUN,
        "scripts/merge.py": "import sys\ntry:\n    print(open(sys.argv[1]).read())\n"
        "except (IndexError, OSError) as error:\n    sys.exit(f'usage: merge.py FILE ({error})')",
    },
    kinds=SKILLS,
)
def no_error_handling(subject: Subject) -> Iterator[Hit]:
    for script in _scripts(subject):
        name = os.path.basename(script.path)
        risk, cares = _PYTHON if name.endswith(".py") else _SHELL if name.endswith("sh") else _JAVASCRIPT
        if not any(care in script.text for care in cares) and (match := risk.search("\n" + script.text)):
            effect = (
                "carries on after a command fails" if name.endswith("sh") else "leaves a failure here to a traceback"
            )
            yield Hit(line_at(script.text, match.start()), f"`{name}` {effect}", script.path)


@rule(
    "undeclared-dependency",
    "warning",
    summary="A script imports a package that no text or install line of the skill, and no manifest, mentions.",
    cure="Name the package in SKILL.md, with the command that installs it.",
    source=SPECIFICATION,
    costs={"dependencies": 0.4, "structural_integrity": 0.06},
    failing={"SKILL.md": _RUN, "scripts/merge.py": "import pypdf"},
    passing={"SKILL.md": f"Run `pip install pypdf` once. {_RUN}", "scripts/merge.py": "import pypdf"},
    kinds=SKILLS,
)
def undeclared_dependency(subject: Subject) -> Iterator[Hit]:
    declared, reported = "", set()
    for script in _scripts(subject):
        missing = {}
        for package, position in imports.third_party(script.path, script.text):
            if package in subject.main.text:
                continue
            declared = declared or _declarations(subject)
            if package not in reported and not any(name in declared for name in imports.spellings(package)):
                reported.add(package)
                missing[package] = position
        if missing:
            names = ", ".join(f"`{package}`" for package in missing)
            message = f"`{os.path.basename(script.path)}` needs {names}, which the skill never mentions"
            yield Hit(line_at(script.text, min(missing.values())), message, script.path)


def _declarations(subject: Subject) -> str:
    """All the text in which a package could be declared, and the names of the modules that ship with the skill."""
    prose = [name for name in subject.bundled if name.endswith((".md", ".sh")) or _MANIFESTS.search(name)]
    texts = [subject.main.text, *subject.bundled, *(document.text for document in subject.documents(prose))]
    for script in _scripts(subject):
        texts += re.findall(
            r"(?:install|[Rr]equire[sm]|[Dd]ependenc)[^(].{0,200}(?:\n[# ] .{0,100}){0,20}", script.text[:5000]
        )
    for root in filter(None, (subject.plugin_root, subject.project)):
        shared = [os.path.join(root, name) for name in ("requirements.txt", "pyproject.toml", "package.json")]
        texts += [document.text for document in subject.documents(shared)]
    return "\n".join(texts).lower()


@rule(
    "script-not-executable",
    "warning",
    summary="The skill runs a script directly, and the script lacks the permission.",
    cure="Run `chmod +x` on it, or name its interpreter in the command.",
    source=PRACTICES,
    costs={"dependencies": 0.3, "structural_integrity": 0.1},
    failing={"SKILL.md": "```bash\n./scripts/merge.sh a.pdf\n```", "scripts/merge.sh": "#!/bin/sh"},
    passing={"SKILL.md": "```bash\nsh scripts/merge.sh a.pdf\n```", "scripts/merge.sh": "#!/bin/sh"},
    kinds=SKILLS,
)
def script_not_executable(subject: Subject) -> Iterator[Hit]:
    text = subject.main.text
    for name in subject.named if os.name == "posix" else ():
        direct = name.endswith(SCRIPT_SUFFIXES) and any(lead + name in text for lead in ("./", "}/", "\n", "$ "))
        if not direct or not os.path.isfile(path := subject.bundle.path(name)) or os.stat(path).st_mode & 0o111:
            continue
        command = rf"{_LEAD}{re.escape(name)}{_ARGUMENT}"
        if "chmod" not in text and (match := re.search(command, text)):
            line = line_at(text, match.start() + 1)
            is_path = "/" in match[0].partition(" -")[0]  # a shell does not look for a bare name in the folder
            if is_path and (match[0][0] == "`" or not subject.main.outline.prose[line - 1]):
                yield Hit(line, f"`{name}` is run directly, but is not executable")


RULES = (no_error_handling, undeclared_dependency, script_not_executable)
