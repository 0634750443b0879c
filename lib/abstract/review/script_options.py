"""The flags that a script takes, read from its source. It is never run."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_FLAG = re.compile(r"--[a-zA-Z][\w-]*")
# Signs that flags are made up, taken from elsewhere or passed on, so that the source does not list them all.
_OPEN_ENDED = re.compile(
    r"parse_known|REMAINDER|parents ?=|ignore_unknown|allow_extra|allowUnknown|fromfile_prefix|BooleanOptionalAction"
    r"|add_argument\(\s*(?:[^\s\"']|[\"']--[\"']|[\"'][^\"']*[%{])"
)
_PASSED_ON = re.compile(
    r"\$[@*]|\$\{@|\+=\(|\.\.\.\w*(?:[aA]rg|rest|process)|startsWith\(.--.\)|--\*|minimist|yargs|\bmri\b"
)
_COMPARED = re.compile(
    r"""(?m)^\s*(?:-\w ?\| ?)?--[a-z][\w-]*(?:=\*)?(?: ?\| ?-[\w-]+)*\)"""
    r"""|(?:case|===?|includes\(|indexOf\(|option\() ?["'](?:-\w, )?--[a-z]"""
)


class ScriptOptions(NamedTuple):
    flags: frozenset[str]
    required: Sequence[tuple[str, tuple[str, ...]]] = ()  # a subcommand or "", and one flag's spellings
    abbreviates: bool = False

    def takes(self, flag: str) -> bool:
        return flag in self.flags or (self.abbreviates and any(known.startswith(flag) for known in self.flags))

    def left_out(self, arguments: Sequence[str]) -> list[str]:
        given = [word.partition("=")[0] for word in arguments if word.startswith("-") and word.strip("-")]
        return [
            max(spellings, key=len)
            for command, spellings in self.required
            if (not command or command in arguments)
            and not any(
                name.startswith(word) or (len(name) == 2 and word.startswith(name))
                for name in spellings
                for word in given
            )
        ]


def read(path: str, source: str) -> ScriptOptions | None:
    """None unless the source shows a parser with a closed list of flags."""
    if _OPEN_ENDED.search(source):
        return None
    if path.endswith(".py"):
        return _of_python(source) if "ArgumentParser(" in source or "click.option(" in source else None
    if _COMPARED.search(source) and not _PASSED_ON.search(source):
        words = re.findall(r"""["']([a-z][\w-]*)["']""", source)  # a helper may add the dashes
        return ScriptOptions(frozenset([*_FLAG.findall(source), *(f"--{word}" for word in words), "--help"]))
    return None


def _of_python(source: str) -> ScriptOptions | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the script's own escapes
            nodes = list(_statements(ast.parse(source).body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    made = [
        (node.lineno, ast.unparse(node.targets[0]), node.value)
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
    ]
    parsers = {name for _, name, call in made if _method(call) in ("ArgumentParser", "add_parser")}
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    flags, required = {"--help"}, []
    values = [getattr(node, "value", None) for node in nodes]
    decorators = [each for node in nodes for each in getattr(node, "decorator_list", ())]
    for call in (node for node in (*values, *decorators) if isinstance(node, ast.Call)):
        if _method(call) not in own and any(isinstance(each, ast.Name) and each.id in parsers for each in call.args):
            return None  # another module adds to the parser
        if _method(call) in ("add_argument", "option"):
            names = tuple(part for text in _texts(call) if text.startswith("-") for part in text.split("/"))
            flags.update(names)
            is_required = any(each.arg == "required" and ast.unparse(each.value) == "True" for each in call.keywords)
            if names and is_required and (command := _subcommand(call, made)) is not None:
                required.append((command, names))
    if "sys.argv" in source:  # it may look for some flags itself, before the parser does
        flags.update(re.findall(r"""["'](--[\w-]+)["']""", source))
    has_one_parser = source.count("ArgumentParser(") == 1 and "sys.argv" not in source
    return ScriptOptions(frozenset(flags), required if has_one_parser else (), "ArgumentParser(" in source)


def _statements(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in body:
        yield node
        for field in ("body", "orelse", "handlers", "finalbody"):
            yield from _statements(getattr(node, field, ()))


def _subcommand(call: ast.Call, made: list[tuple[int, str, ast.Call]]) -> str | None:
    """The one that an `add_argument` belongs to: "" for the main parser, and None if that cannot be told."""
    owner = ast.unparse(call.func).rpartition(".")[0]
    earlier = [(line, maker) for line, name, maker in made if name == owner and line <= call.lineno]
    maker = max(earlier, key=lambda pair: pair[0])[1] if earlier else None
    if maker and _method(maker) == "add_parser":
        return next(iter(_texts(maker)), None)
    return "" if maker and _method(maker) == "ArgumentParser" else None


def _method(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _texts(call: ast.Call) -> list[str]:
    return [each.value for each in call.args if isinstance(each, ast.Constant) and isinstance(each.value, str)]
