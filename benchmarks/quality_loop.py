"""Run the quality loop on a copy of some libraries, and check what it promises without using its code.

python benchmarks/quality_loop.py [FOLDER] [MIN_SCORE]
"""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from timing import scratch_home, script

_HEADER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_OPENER = r"[ \t]*(`{3,}|~{3,})"
_INNER = r"[ \t]*\1[^`\s][^\n]*\n(?:(?![ \t]*\1)[^\n]*\n)*[ \t]*\1[ \t]*\n"  # a whole block within a Markdown one
_CLOSER = r"[ \t]*\1[`~]*[ \t]*$"
_FENCE = re.compile(rf"^{_OPENER}(?:markdown\n(?:{_INNER}|[^\n]*\n)*?|[^`\n]*\n(?:[^\n]*\n)*?){_CLOSER}", re.MULTILINE)
_LINK = re.compile(r"\]\(<?([^()\s>]+)")

Texts = Mapping[Path, str]


def _checks(folder: Path | None, min_score: str) -> Iterator[tuple[str, list[str], str, int]]:
    """Each kind of harm, where it was done, and what could have come to it."""
    with scratch_home() as (home, env):
        copy = home / "libraries"
        if folder:
            shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", "node_modules"))
        else:
            _make_library(copy)

        def job(name: str, *arguments: object) -> dict[Path, Any]:
            command = [str(part) for part in script(name, copy, *arguments)]
            done = subprocess.run(command, env=env, cwd=home, stdout=subprocess.PIPE)
            return {Path(home, skill["path"]): skill for skill in json.loads(done.stdout)["skills"]}

        before, scores = _read(copy), job("review", "--format", "json")
        links = _working_links(before)
        job("quality_loop", "--min-score", min_score, "--yes", "--json")
        after, new_scores = _read(copy), job("review", "--format", "json")
        job("quality_loop", "--min-score", min_score, "--yes", "--json")
        again = _read(copy)
        changed = [path for path in before if before[path] != after.get(path)]
        heirs = {path: [path] for path in changed}
        for created in after.keys() - before.keys():
            heirs[created.parents[1] / "SKILL.md"].append(created)
        edits = defaultdict(list)
        for finding in (finding for skill in scores.values() for finding in skill["findings"] if finding.get("edit")):
            edits[Path(home, finding["file"])].append(finding["edit"])
        old = {path: _neutral(before[path], edits[path]) for path in changed}
        new = {path: [_neutral(after.get(heir, ""), edits[path]) for heir in heirs[path]] for path in changed}

        for what, parts in (("lines", _lines), ("fences", _fences), ("frontmatter words", _header_words)):
            lost = [f"{p}: {part[:80]}" for p in old for part in parts(old[p]) - sum(map(parts, new[p]), Counter())]
            yield f"{what} lost", lost, "in changed files", sum(sum(parts(text).values()) for text in old.values())
        now = _working_links(after)
        broken = [f"{p}: {to}" for p in before for to in links[p] - sum((now[h] for h in heirs.get(p, [p])), Counter())]
        yield "links broken", broken, "that worked", sum(sum(found.values()) for found in links.values())
        dead = [str(p) for p in changed if sum(_dead(h, after, now) for h in heirs[p]) > _dead(p, before, links)]
        yield "files with a new dead link", dead, "changed files", len(changed)
        lower = [str(p) for p in scores if any(new_scores[p][key] < scores[p][key] for key in ("score", "score100"))]
        yield "scores lowered", lower, "reviewed", len(scores)
        invalid = [path for path in scores if _is_invalid(before.get(path, ""))]
        yield "headers left invalid", [str(p) for p in scores if _is_invalid(after.get(p, ""))], "invalid", len(invalid)
        yield "files changed by a second run", [str(p) for p in again if again[p] != after.get(p)], "files", len(again)


def _make_library(folder: Path) -> None:
    for number in range(12):
        steps = "".join(f"{n}. Check gauge {number}-{n} against the log.\n" for n in range(1, 70))
        cases = "".join(f"pump --valve {n}\n" for n in range(90))
        parts = [
            f"## Examples {n}\n\n#### Case\n\nSee [the steps](#steps).\n\n```sh\n{cases}```\n" for n in range(number)
        ]
        header = f'---\nname: pump-{number}\ndescription: Use when: pump #{number} says "stop"\n---\n'
        (folder / f"pump-{number}").mkdir(parents=True)
        text = "\n".join([header, "# Pump\n\nStart with [a case](#case).\n\n## Steps\n", steps, *parts])
        (folder / f"pump-{number}/SKILL.md").write_text(text, encoding="utf-8")


def _read(folder: Path) -> dict[Path, str]:
    return {p: p.read_text(encoding="utf-8-sig", errors="replace") for p in folder.rglob("*.md") if p.is_file()}


def _neutral(text: str, edits: list[list[str]]) -> str:
    """The same before and after a replacement that the review named, or the backslash that keeps `$1` as it is."""
    for old, new in edits:
        text = text.replace(old, new) if new in old else text.replace(new, old)
    return re.sub(r"\\(?=\$\d)", "", text)


def _body(text: str) -> str:
    header = _HEADER.match(text)
    return text[header.end() :] if header else text


def _lines(text: str) -> Counter[str]:
    """A heading's level, a link's target and a path's slashes may change. Nothing else may."""
    lines = (
        _LINK.sub("](", re.sub(r"^( {0,3})#+ ", r"\1# ", line)).replace("\\", "/") for line in _body(text).split("\n")
    )
    return Counter(line for line in lines if line.strip())


def _fences(text: str) -> Counter[str]:
    return Counter(match[0].replace("\\", "/") for match in _FENCE.finditer(_body(text)))


def _header_words(text: str) -> Counter[str]:
    header = _HEADER.match(text)
    return Counter(re.findall(r"\w+", header[1] if header else ""))


def _is_invalid(text: str) -> bool:
    header = _HEADER.match(text)
    try:
        yaml.safe_load(header[1] if header else "")
    except yaml.YAMLError:
        return True
    return False


def _prose(text: str) -> str:
    return _FENCE.sub("", _body(text))


def _targets(text: str) -> list[str]:
    return [target for target in _LINK.findall(re.sub(r"`[^`\n]*`", "", _prose(text))) if ":" not in target]


def _dead(path: Path, texts: Texts, working: Mapping[Path, Counter[str]]) -> int:
    return len(_targets(texts[path])) - sum(working[path].values())


def _working_links(texts: Texts) -> dict[Path, Counter[str]]:
    """For each file, where its links lead: a file, or the title of a heading."""
    found: dict[Path, Counter[str]] = {path: Counter() for path in texts}
    for path, text in texts.items():
        for target in _targets(text):
            name, _, anchor = unquote(target).partition("#")
            file = Path(os.path.normpath(path.parent / name)) if name else path
            if anchor and file in texts:
                found[path].update(filter(None, [_anchors(texts[file]).get(anchor.lower())]))
            elif os.path.exists(file):
                found[path][str(file)] += 1
    return found


@functools.cache
def _anchors(text: str) -> dict[str, str]:
    anchors, repeats = {}, Counter[str]()
    for title in re.findall(r"(?m)^ {0,3}#{1,6} +(.*?)[ #]*$", _prose(text)):
        plain = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", title)
        slug = re.sub(r"[^\w\u0300-\u036f\ufe0f -]", "", plain.lower()).replace(" ", "-")
        anchors[f"{slug}-{repeats[slug]}" if repeats[slug] else slug] = plain
        repeats[slug] += 1
    return anchors


if __name__ == "__main__":
    results = list(_checks(Path(sys.argv[1]) if sys.argv[1:] else None, "".join(sys.argv[2:3]) or "10"))
    for what, bad, among, total in results:
        print(f"{what}: {len(bad):,} of {total:,} {among}", *(f"\n    {line}" for line in bad[:10]))
    sys.exit(any(bad for _, bad, _, _ in results))
