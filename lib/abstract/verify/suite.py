"""Find the cases that a skill has, and read what must be known before they run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from abstract import files, packages
from abstract.changes.targets import Target, has_folder
from abstract.errors import AbstractError, UnreadableFile
from abstract.evidence import Signature
from abstract.plan.model import Plan, field
from abstract.skill import frontmatter
from abstract.skill.discovery import Component
from abstract.verify import cases, creator, graders, harvest, places

MOST_CASES = 200
_PROSE = "prompt.md"
CASE_FILES = (cases.FILE, _PROSE)
_RUNS, _TIMEOUT_SECONDS = 3, 300  # the host's own defaults
_GATED = re.compile(r"(?:Bash|Write|Edit|WebFetch)(?:\(|$)|mcp__")


class SuiteCase(NamedTuple):
    """A case in `folder`, under the suite's `root`; or, with `text`, one that is only in skill-creator's format."""

    name: str
    root: Path
    folder: Path
    prompt: str = ""
    tags: tuple[str, ...] = ()
    runs: int = _RUNS
    timeout: int = _TIMEOUT_SECONDS
    gated: tuple[str, ...] = ()  # the tools that it asks for and must be granted
    scaffolded: bool = False
    obstacle: str = ""
    text: str = ""


def find(target: Target, given: Path | None = None) -> list[SuiteCase]:
    """A plugin's suite serves all its skills, so only the cases that a folder or a tag gives to this one count."""
    component, where = target.component, places.of(target)
    if given and not given.is_dir():
        raise AbstractError(f"--cases {given} is not a folder", "Give the folder that holds the cases.")
    own = [component.root / places.EVALS] if has_folder(component) else []
    roots = [given] if given else list(dict.fromkeys([where.cases, *own]))
    found: list[SuiteCase] = []
    if where.plugin and not given:
        shared, name = places.suite_of(where.plugin), places.short_name(component)
        folders = {places.slug(name), name}
        ours = (e for e in _read(shared) if name in e.tags or folders & {*e.folder.relative_to(shared).parts[:1]})
        found += ours
    found += [entry for root in roots for entry in _read(root)]
    found += [entry for root in roots for entry in _converted(component, root)]
    found = list({entry.folder: entry for entry in reversed(found)}.values())[::-1]
    if len(found) > MOST_CASES:
        raise AbstractError(f"{len(found):,} cases are over the limit of {MOST_CASES}", "Choose fewer with --cases.")
    return found


def is_case(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in CASE_FILES)


def drafted_from(plan: Plan, found: Sequence[SuiteCase]) -> set[SuiteCase]:
    """The cases whose fault or run the plan cites, or whose name or very prompt it holds."""
    evidence = " ".join(text for item in plan.items for text in item.evidence)
    words = set(re.findall(r"[\w-]+", evidence))
    tags = {
        *(Signature(word).tag for word in field(plan.context, "Addresses").split()),
        *map(cases.run_tag, words),
    }
    quoted = " ".join(" ".join([evidence, *(item.suggested for item in plan.items)]).lower().split())

    def is_quoted(prompt: str) -> bool:
        return len(prompt.split()) > 2 and " ".join(prompt.lower().split()).rstrip(".?!") in quoted

    return {e for e in found if tags & {*e.tags} or ("-" in e.name and e.name in words) or is_quoted(e.prompt)}


def _read(root: Path) -> Iterator[SuiteCase]:
    for folder, children, _ in os.walk(root):
        children[:] = sorted(name for name in children if name[0] != "." and name not in ("results", "node_modules"))
        if is_case(Path(folder)):
            yield _entry(root, Path(folder))


def _entry(root: Path, folder: Path) -> SuiteCase:
    """Whether the case is valid is for the host to say."""
    values: dict[str, Any] = {}
    yaml = packages.require("yaml")
    try:
        if (folder / cases.FILE).is_file():
            values = _table(yaml.safe_load(files.read_text(folder / cases.FILE)))
            values.update(_table(values.get("execution")))
        if (folder / _PROSE).is_file():
            parsed = frontmatter.parse(files.read_text(folder / _PROSE))
            values.update(parsed.values, prompt=parsed.body)
    except UnreadableFile as error:
        return SuiteCase(folder.name, root, folder, obstacle=error.problem)
    except (yaml.YAMLError, ValueError, RecursionError):
        return SuiteCase(folder.name, root, folder, obstacle=f"{folder / cases.FILE} is not valid YAML")
    return SuiteCase(
        name=name if isinstance(name := values.get("name"), str) and name else folder.name,
        root=root,
        folder=folder,
        prompt=prompt.strip() if isinstance(prompt := values.get("prompt"), str) else "",
        tags=_texts(values.get("tags")),
        runs=_count(values.get("runs"), _RUNS),
        timeout=_count(values.get("timeout_seconds"), _TIMEOUT_SECONDS),
        gated=tuple(tool for tool in _texts(values.get("allowed_tools")) if _GATED.match(tool)),
        scaffolded=bool(_table(values.get("context")).get("scaffold_script")),
    )


def _converted(component: Component, root: Path) -> Iterator[SuiteCase]:
    """The user's own entries in `evals.json`, with a judge for each expectation."""
    for number, task in enumerate(creator.entries(root / creator.EVALS), 1):
        prompt = task.get("prompt")
        if creator.TWIN in task or not isinstance(prompt, str):
            continue
        wishes = _texts(task.get("expectations") or task.get("assertions")) or _texts([task.get("expected_output")])
        checks = tuple(graders.judged(f"expectation-{n}", wish, "trace") for n, wish in enumerate(wishes, 1))
        name = f"evals-json-{number}"
        case = cases.Case(name, cases.REGRESSION, harvest.invocation(component, prompt), prompt, name, checks)
        obstacle = "it needs input files" if task.get("files") else "" if checks else "it expects nothing"
        yield SuiteCase(name, root, root / name, prompt, obstacle=obstacle, text=cases.render(case))


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _texts(value: object) -> tuple[str, ...]:
    return tuple(each for each in value if isinstance(each, str) and each) if isinstance(value, list) else ()


def _count(value: object, default: int) -> int:
    return int(str(value)) if isinstance(value, (int, str)) and re.fullmatch(r"[1-9]\d{0,5}", str(value)) else default


Entry = SuiteCase  # its name in 0.1.0
