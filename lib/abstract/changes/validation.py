"""Check the result of a change before any of it is written. Only faults that the change brings in count."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from abstract import markup, paths, redaction, settings
from abstract.changes import syntax
from abstract.changes.journal import Write
from abstract.changes.preview import text_of
from abstract.changes.targets import Target
from abstract.plan import languages
from abstract.review import engine
from abstract.review.finding import Finding, Review
from abstract.skill import frontmatter, generated, tokens
from abstract.text import markdown

_GROWTH = 1.1
_WAYS_OUT = (
    "Options: 1. Modularize the skill (move detail into references/). 2. Simplify its language. "
    "3. Remove redundant sections. 4. Override the threshold with --allow-growth (not recommended)."
)
_QUOTE_IT = "Quote the value and keep it on one line, or indent it under `>-`."
_HARMS = ("dead-link", "broken-anchor", "secret")  # review rules that refuse at any severity
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[/#~]|.*[$<{*]")  # a URL, an anchor, or a template's blank


class Checked(NamedTuple):
    refusals: list[str]
    before: Review
    after: Review


def check(
    target: Target, writes: list[Write], base: Mapping[Path, str], contents: Mapping[Path, str], allow_growth: bool
) -> Checked:
    """`base` and `contents` are the files that differ from the disk's, before and after."""
    chosen = settings.load(target.project)
    before, after = (
        engine.review(target.component, profile=chosen["review"]["profile"], rules=chosen["review"]["rules"], overlay=o)
        for o in (base, contents)
    )
    coming = {os.path.realpath(path) for path in contents}
    faults: list[str] = []
    for write in writes:
        old, new = text_of(write.before), text_of(write.after) or ""
        is_main = str(write.path) == os.path.realpath(target.component.path)
        if is_main or generated.output_name(write.path.name) == "SKILL.md":
            faults += _frontmatter_faults(write.name, old, new)
        if is_main and not allow_growth:
            faults += _growth_faults(write.name, old or "", new, chosen["token_limit"])
        if languages.is_markdown(generated.output_name(write.name)):
            faults += _markdown_faults(write, old or "", new, coming, target.component.root)
        elif (error := syntax.error(write.name, new)) and (old is None or not syntax.error(write.name, old)):
            faults.append(f"{write.name} would not parse: {error}.")
    # The review words the same faults again, so it speaks only when the checks above have nothing to say.
    return Checked(faults or list(_review_faults(before, after)), before, after)


def new_warnings(before: Review, after: Review) -> list[Finding]:
    """What is worth telling the user, though no reason to refuse."""
    known = {finding.rule for finding in before.findings}
    return [f for f in after.findings if f.severity == "warning" and f.rule not in known and f.rule not in _HARMS]


def _frontmatter_faults(name: str, old: str | None, new: str) -> Iterator[str]:
    before, after = frontmatter.parse(old or ""), frontmatter.parse(new)
    lines = markdown.normalise(new).split("\n")
    known = {(problem.kind, problem.key) for problem in before.problems}
    faults = [p for p in after.problems if (p.kind, p.key) not in known and p.kind != "lenient"]
    if (
        not before.values
        and not after.values
        and markdown.split_frontmatter(old or "")[0] != markdown.split_frontmatter(new)[0]
    ):
        faults = after.problems  # rewritten, and still it does not load
    for problem in faults:
        quote = markup.one_line(redaction.redact("".join(lines[problem.line - 1 : problem.line])), 80)
        cure = "Keep only one." if problem.kind == "duplicate-key" else _QUOTE_IT
        yield (
            f"the frontmatter of {name} would not load as intended (line {problem.line}, {quote!r}): "
            f"{problem.message.rstrip('.')}. {cure}"
        )
    if not faults and before.text("description") and not after.text("description"):
        yield f"{name} would lose its description, which is how Claude Code decides to use it."


def _growth_faults(name: str, old: str, new: str, limit: float) -> Iterator[str]:
    before, after = (tokens.estimate(markdown.normalise(text)) for text in (old, new))
    if after > limit and after > before * _GROWTH:
        yield (
            f"{name} would grow by more than a tenth, from {before:,} tokens to {after:,}, "
            f"over the limit of {limit:,.0f}. {_WAYS_OUT}"
        )


def _markdown_faults(write: Write, old: str, new: str, coming: set[str], root: Path) -> Iterator[str]:
    before, after = markdown.parse(old), markdown.parse(new)
    if all(fence.closed for fence in before.fences):
        for fence in (fence for fence in after.fences if not fence.closed):
            yield f"{write.name} would have a code fence that is never closed (line {fence.start})."
    known = {link.target for link in before.links}
    for link in after.links:
        path = unquote(re.split("[#?]", link.target)[0]).replace("\0", "")
        if link.target in known or not re.search(r"\.\w|/", path) or _ELSEWHERE.match(link.target):
            continue
        if not any(_is_there(folder / path, coming) for folder in _bases(write, root)):
            yield f"{write.name} would have a dead link to {link.target} (line {link.line}). Create that file too."


def _bases(write: Write, root: Path) -> list[Path]:
    """A reference file's links are often written from the skill's folder. A linked file is read where its link is."""
    return [write.path.parent] if write.name.startswith("..") else [(root / write.name).parent, root]


def _is_there(path: Path, coming: set[str]) -> bool:
    real = os.path.realpath(path)
    return os.path.exists(real) or any(Path(file).is_relative_to(real) for file in coming)


def _review_faults(before: Review, after: Review) -> Iterator[str]:
    """A fault that the change only moves, to another line or file, is not new."""
    old, new = ([f for f in r.findings if f.severity == "error" or f.rule in _HARMS] for r in (before, after))
    known = Counter(_gist(finding) for finding in old)
    room = Counter(finding.rule for finding in old if finding.rule not in _HARMS)
    room.subtract(finding.rule for finding in new)
    for finding in new:
        known[_gist(finding)] -= 1
        reworded = finding.rule not in _HARMS and room[finding.rule] >= 0
        if known[_gist(finding)] < 0 and not reworded:
            where = f"{paths.shorten(finding.file)}:{finding.line}"
            what = f"{finding.message.rstrip('.')} ({finding.rule})"
            yield f"it would bring in a new fault at {where}: {what}. {finding.cure}"


def _gist(finding: Finding) -> tuple[str, str]:
    return finding.rule, re.sub(r"\b\d+\b|\.\./|references/", "", finding.message)
