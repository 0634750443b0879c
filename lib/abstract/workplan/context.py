"""The plan context file: what is known about an issue before its plan is written."""

from __future__ import annotations

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from abstract import files, markup, packages, redaction, schemas
from abstract.errors import AbstractError, UnreadableFile
from abstract.workplan import links

_BASIC = "number,title,body,state"
_TREE = f"{_BASIC},issueType,parent,subIssues"  # gh knows these from 2.94.0
_GH_SECONDS = 30


def location(base: Path, issue: int) -> Path:
    return base / str(issue) / "context" / "plan-context.json"


def load(path: Path) -> dict[str, Any]:
    """Read YAML or JSON, and hold it to the schema."""
    text = files.read_text(path)
    value: dict[str, Any] = files.parse_json(text, path) if path.suffix.lower() == ".json" else _yaml(text, path)
    schemas.check("plan_context", value, path)
    return value


def described(path: Path) -> dict[str, object]:
    """The issue in a context file that is already filled in, perhaps with the user's answers."""
    try:
        known = files.read_json(path)
    except UnreadableFile as error:
        if error.cause == "missing":
            return {}
        raise
    issue = known.get("issue") if isinstance(known, dict) else None
    return issue if isinstance(issue, dict) and issue.get("title") else {}


def from_words(issue: int, words: str) -> dict[str, Any]:
    """A local worktask has no parent and no children, so nothing about its tree is unknown."""
    body = redaction.redact(words.strip())
    own = {"number": issue, "type": None, "title": markup.one_line(body.partition("\n")[0], 100), "body": body}
    return _context(own, tree=True)


def from_tracker(issue: int | str, project: Path, base: Path) -> dict[str, Any]:
    """Ask `gh`, by number or URL. Raises AbstractError if it cannot give even the issue's text."""
    try:
        found, tree = _view(issue, _TREE, project), True
    except AbstractError as error:
        if isinstance(error.__cause__, (OSError, subprocess.TimeoutExpired)):
            raise
        found, tree = _view(issue, _BASIC, project), False
    context = _context({**_brief(found), "body": redaction.redact(found.get("body") or "")}, tree)
    with ThreadPoolExecutor(4) as pool:
        context["children"] = list(pool.map(lambda child: _child(child, project), _sub_issues(found)))
    if found.get("parent"):
        context["parent"] = _brief(found["parent"])
        parent_plan = links.plan_of(base, found["parent"]["number"])
        context["parent_plan"] = str(parent_plan) if parent_plan.is_file() else None
    return context


def unknown(issue: int) -> dict[str, Any]:
    """For the user's answers to fill. The schema refuses it while its title is empty."""
    return _context({"number": issue, "type": None, "title": "", "body": ""}, tree=False)


def _context(issue: dict[str, Any], tree: bool) -> dict[str, Any]:
    empty: dict[str, Any] = {"parent": None, "children": [], "linked": [], "existing_plan": None, "parent_plan": None}
    return {"issue": issue, "tree_available": tree, **empty, "decisions": [], "notes": []}


def _view(issue: int | str, fields: str, project: Path) -> dict[str, Any]:
    command = ["gh", "issue", "view", "--json", fields, "--", str(issue)]
    try:
        result = subprocess.run(
            command, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GH_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise AbstractError(f"gh gave no answer in {_GH_SECONDS} seconds") from error
    except OSError as error:
        raise AbstractError("gh is not installed") from error
    if result.returncode:
        raise AbstractError(f"gh said: {markup.one_line(redaction.redact(files.decode_loosely(result.stderr)), 200)}")
    found = files.parse_json(files.decode_loosely(result.stdout), "the answer from gh")
    if not (isinstance(found, dict) and "number" in found):
        raise AbstractError("the answer from gh is not an issue")
    return found


def _brief(issue: dict[str, Any]) -> dict[str, Any]:
    kind = (issue.get("issueType") or {}).get("name")
    brief = {"number": issue["number"], "type": kind, "title": redaction.redact(issue.get("title") or "")}
    return {**brief, "state": issue["state"].lower()} if issue.get("state") else brief


def _sub_issues(issue: dict[str, Any]) -> list[dict[str, Any]]:
    found = issue.get("subIssues") or []
    return list(found.get("nodes") or [] if isinstance(found, dict) else found)


def _child(listed: dict[str, Any], project: Path) -> dict[str, Any]:
    try:
        child = _view(listed.get("url") or listed["number"], _TREE, project)  # it may be in another repository
    except AbstractError:
        return _brief(listed)
    return {**_brief(child), "children": [_brief(grandchild) for grandchild in _sub_issues(child)]}


def _yaml(text: str, path: Path) -> Any:
    yaml = packages.require("yaml")
    try:
        if sum(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.SafeLoader)) > 20:
            raise AbstractError(f"{path} has more than 20 YAML aliases", "Write the values out.")
        return json.loads(json.dumps(yaml.safe_load(text), default=str))  # a bare date becomes text
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        raise AbstractError(f"{path} is not valid YAML: {markup.one_line(str(error), 200)}", "Fix it.") from None
