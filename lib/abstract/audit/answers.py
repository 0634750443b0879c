"""Read what a reader hands in. It may be YAML, since Claude Code asks the user before any command that holds JSON."""

from __future__ import annotations

from typing import Any

from abstract import files, packages, schemas
from abstract.errors import AbstractError
from abstract.markup import one_line


def parse(text: str, source: str) -> Any:
    is_json = not text.strip() or text.lstrip().startswith(("{", "["))
    answer = files.parse_json(text, source) if is_json else _from_yaml(text, source)
    schemas.check("audit_answer", answer, source)
    return answer


def _from_yaml(text: str, source: str) -> Any:
    """Every value is taken as text, so that an id such as 12e45678 is no number."""
    yaml = packages.require("yaml")
    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.BaseLoader)):
            raise yaml.YAMLError("it has an alias")
        answer = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cure = "Put each text in single quotes, and double any that it holds."
        raise AbstractError(f"{source} is neither JSON nor plain YAML: {one_line(str(error), 200)}", cure) from None
    lessons = answer.get("lessons") if isinstance(answer, dict) else None
    for lesson in lessons if isinstance(lessons, list) else ():
        if isinstance(lesson, dict) and str(lesson.get("line")).isdecimal():
            lesson["line"] = int(lesson["line"][:12])
    return answer
