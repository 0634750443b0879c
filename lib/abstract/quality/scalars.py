"""Read a value that YAML cannot, and write it so that YAML and Claude Code both read every word."""

from __future__ import annotations

import json
import re
import textwrap

from abstract.skill import yaml_values

_BLOCK_INDICATOR = re.compile(r"[|>][-+]?")
_ESCAPE = re.compile(r"""\\(?:u[0-9a-fA-F]{4}|.)|\"""")
_JSON_ESCAPE = re.compile(r"""\\(?:u[0-9a-fA-F]{4}|["\\/nt])""")


def meant(first: str, rest: list[str]) -> str:
    """The text of a value that starts with `first` after its key and goes on in the lines `rest`."""
    below = textwrap.dedent("\n".join(line.rstrip().expandtabs(2) for line in rest))
    if _BLOCK_INDICATOR.fullmatch(first) or not first:
        return below.strip("\n")
    return _unquoted(f"{first}\n{below}".rstrip())


def written(key: str, text: str) -> list[str]:
    """The lines of `key: text`, in the plainest style that needs no escapes."""
    if "---" in text or yaml_values.CONTROL.search(text):
        # The host ends the frontmatter at three dashes even within quotes, so one must be spelt as an escape.
        quoted = yaml_values.CONTROL.sub(lambda c: f"\\u{ord(c[0]):04x}", json.dumps(text, ensure_ascii=False))
        return [f"{key}: " + quoted.replace("---", "-\\u002d-").replace("---", "-\\u002d-")]
    if "\n" not in text and '"' not in text and "\\" not in text:
        return [f'{key}: "{text}"']
    if "\n" not in text and "'" not in text:
        return [f"{key}: '{text}'"]
    lines = text.lstrip().split("\n")
    wrapped_prose = all(line[:1].strip() and line[0] not in "-*<" for line in lines[1:])
    return [f"{key}: {'>-' if wrapped_prose else '|-'}", *(f"  {line}".rstrip() for line in lines)]


def _unquoted(text: str) -> str:
    """Drop the quotes around the whole text. Those in `"a" and "b"` are part of it."""
    quote = text[0]
    if quote not in "\"'":
        return text
    closes = re.compile(rf"(?<![\s\\{quote}]){quote}(?![\w{quote}])")
    opens = re.compile(rf"(?<=[\s(\[]){quote}(?=\S)")
    closing = closes.search(text, 1)
    opening = opens.search(text, 1)
    if closing and closing.end() < len(text) and not (opening and opening.start() < closing.start()):
        return text
    inner = text[1:]
    if inner.endswith(quote) and (quote == "'" or len(re.findall(r'(?<!\\)"', inner)) % 2):
        inner = inner[:-1]
    return inner.replace("''", "'") if quote == "'" else _unescaped(inner)


def _unescaped(text: str) -> str:
    """One backslash that is no escape, as in `C:\\Users\\name`, shows that the others are not either."""
    if not all(found == '"' or _JSON_ESCAPE.fullmatch(found) for found in _ESCAPE.findall(text)) or text[-1:] == "\\":
        return text.replace('\\"', '"')
    escaped = _ESCAPE.sub(lambda found: '\\"' if found[0] == '"' else found[0], text)
    return str(json.loads(f'"{escaped}"', strict=False))
