"""What a release offers to other programs. Run it with that release on PYTHONPATH to freeze it:

PYTHONPATH=lib python3 tests/support/offered.py > tests/fixtures/released/<version>/offered.json
"""

import ast
import importlib
import inspect
import json
from pathlib import Path

import abstract
from abstract import cli, settings

LIBRARY = Path(abstract.__file__).parent


def flags():
    """By job: each flag, and each choice of one as `--flag=choice`."""
    found = {}
    for job in cli.job_names():
        actions = cli.build_parser(job, job)._actions
        names = [(flag, action.choices or ()) for action in actions for flag in action.option_strings]
        found[job] = [each for flag, choices in names for each in (flag, *(f"{flag}={choice}" for choice in choices))]
    return found


def json_keys():
    schemas = {path.name.split(".")[0]: json.loads(path.read_text()) for path in LIBRARY.glob("schemas/*.json")}
    return {name: sorted(set(_keys(schema, schema, ""))) for name, schema in sorted(schemas.items())}


def _keys(node, schema, path):
    if isinstance(node, list):
        for each in node:
            yield from _keys(each, schema, path)
    elif isinstance(node, dict) and path.count(".") < 8:
        if node.get("$ref", "").startswith("#/definitions/"):
            yield from _keys(schema["definitions"][node["$ref"].rpartition("/")[2]], schema, path)
        for name, each in node.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from _keys(each, schema, f"{path}.{name}")
        for keyword in ("items", "additionalProperties", "oneOf", "anyOf", "allOf"):
            yield from _keys(node.get(keyword), schema, path)


def components():
    root = LIBRARY.parents[1]
    found = {kind: sorted(path.stem for path in root.glob(f"{kind}/*.md")) for kind in ("commands", "agents")}
    return {**found, "skills": sorted(path.parent.name for path in root.glob("skills/*/SKILL.md"))}


def setting_names():
    return {name: sorted(value) if isinstance(value, dict) else [] for name, value in settings.DEFAULTS.items()}


def arguments(thing):
    """In order, with `*` before the first that must be named and `=` after each that may be left out."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    marks = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_POSITIONAL: "..."}
    optional = [each.default is not each.empty or each.kind.name.startswith("VAR") for each in parameters]
    return " ".join(marks.get(each.kind, "") + each.name + "=" * free for each, free in zip(parameters, optional))


def names():
    """By module: each public name that it defines, with the arguments of a function or class."""
    found = {}
    for path in sorted(set(LIBRARY.rglob("*.py")) - {LIBRARY / "__main__.py"}):
        name = ".".join(path.relative_to(LIBRARY.parent).with_suffix("").parts).removesuffix(".__init__")
        if "._" in name:
            continue
        module, found[name] = importlib.import_module(name), {}
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                found[name][node.name] = arguments(getattr(module, node.name))
            elif isinstance(node, (ast.Assign, ast.AnnAssign)):
                targets = ast.Tuple(getattr(node, "targets", None) or [node.target])
                found[name].update(dict.fromkeys(each.id for each in ast.walk(targets) if isinstance(each, ast.Name)))
        found[name] = {key: value for key, value in found[name].items() if key[0] != "_" and key != "TYPE_CHECKING"}
    return found


if __name__ == "__main__":
    parts = {part.__name__: part() for part in (flags, json_keys, components, setting_names, names)}
    rows = {
        name: ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in part.items()) for name, part in parts.items()
    }
    print("{" + ",\n".join(f'"{name}": {{\n{text}\n}}' for name, text in rows.items()) + "}")
