"""What one transcript record says, in every layout that Claude Code has used."""

from __future__ import annotations

import os
import re
from typing import Any

from abstract import files
from abstract.errors import UnreadableFile
from abstract.hosts import fields
from abstract.loose_json import Record, mapping, number, string
from abstract.session import Status

_BASE_DIRECTORY = "Base directory for this skill: "
_APPENDED = "\n\nARGUMENTS: "
_COMPLAINT = re.compile(
    r"(?m)^(?:[\w./()-]{1,100}(?::(?: line )?\d+)?: .{0,200}(?:not found|No such|nknown|nrecogni|nvalid)"
    r"|(?:fatal|error|Error): ).{0,200}$"
)
_MOST_COMPLAINTS = 10
_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_FROM_THE_HOST = re.compile(
    r"\s*<(?:system-reminder|ide_\w+|local-command-\w+|bash-(?:input|stdout|stderr)|user-prompt-submit-hook)\b"
)
_FROM_ELSEWHERE = re.compile(r"\s*<(?:task-notification|teammate-message|channel|scheduled-task|tick)\b")
_COMPOSED = ("Implement the following plan:", "This session is being continued from a previous")
_REJECTED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_INTERRUPTED = re.compile(r"(?:Exit code \d+\s+)?(?:\[Request interrupted by user|Interrupted by user)")
_DENIED = re.compile(
    r"Claude requested permissions|Permission (?:to|for) [\s\S]{0,500}?(?:denied|rejected)"
    r"|This (?:Bash )?command (?:requires|contains multiple operations)|PreToolUse:\w+ hook "
)
_FEEDBACK = re.compile(r"the user said:\n(?!The user wants to clarify)([\s\S]+?)(?:\n\nNote: The user's next|\Z)")


def blocks(content: Any) -> list[Record]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return text_of(blocks(content))


def text_of(content: list[Record]) -> str:
    return "\n".join([string(block.get("text")) for block in content if block.get("type") == "text"])


def own_text(content: Any) -> str:
    """A message without the blocks that the host or an editor put beside it."""
    return text_of([block for block in blocks(content) if not _FROM_THE_HOST.match(string(block.get("text")))]).strip()


def by_a_person(record: Record, said: str) -> bool:
    return mapping(record.get("origin")).get("kind", "human") == "human" and not _FROM_ELSEWHERE.match(said)


def is_composed(record: Record, said: str) -> bool:
    return "planContent" in record or record.get("promptSource") == "system" or said.startswith(_COMPOSED)


def tag(name: str, source: str) -> str:
    start = source.find(f"<{name}>")
    end = source.find(f"</{name}>", start)
    return source[start + len(name) + 2 : end].strip() if 0 <= start < end else ""


def seconds(record: Record) -> float | None:
    return fields.seconds(record.get("timestamp")) or None


def tokens(usage: object) -> int:
    return sum(map(number, filter(None, map(mapping(usage).get, _USAGE))))


def split_body(body: str, arguments: str) -> tuple[str, str, str]:
    """A loaded skill's base directory, its own text, and the arguments that were put inside that text."""
    base_dir = ""
    if body.startswith(_BASE_DIRECTORY):
        base_dir, _, body = body[len(_BASE_DIRECTORY) :].partition("\n\n")
    head, appended, tail = body.rstrip().rpartition(_APPENDED + arguments)
    if arguments and appended and not tail:
        return base_dir, head, ""
    return base_dir, body, arguments


def status(record: Record, result: Record) -> Status:
    """A call that nobody could be asked about is recorded as "user-rejected" too."""
    if not result.get("is_error"):
        return "ok"
    error, denial = text(result.get("content")), record.get("toolDenialKind")
    if record.get("toolCallEnded") == "stopped_during_run" or _INTERRUPTED.match(error):
        return "interrupted"
    source = mapping(record.get("permissionDecision")).get("source")
    if record.get("toolDenialByPerson") or record.get("userFeedback") or source == "user_reject":
        return "rejected"
    if error.startswith(_REJECTED) and source not in ("config", "hook"):
        return "rejected"
    return "denied" if denial or _DENIED.match(error) else "error"


def feedback(record: Record, result: Record) -> str:
    """The words given with a rejection."""
    quoted = _FEEDBACK.search(text(result.get("content")))
    return (string(record.get("userFeedback")) or (quoted[1] if quoted else "")).strip()


def output(result: Record, saved_in: str = "") -> str:
    """Its start and end. Of one that the host saved to a file, also the complaints between them."""
    whole, complaints = text(result.get("content")), []
    if saved_in and "<persisted-output>" in whole[:60] and (saved := _saved_output(whole, saved_in)):
        whole = whole.partition("<persisted-output>")[0] + saved
        complaints = _COMPLAINT.findall(whole, fields.OUTPUT_EDGE, len(whole) - fields.OUTPUT_EDGE)[:_MOST_COMPLAINTS]
    return fields.edges(whole, complaints)


def _saved_output(preview: str, folder: str) -> str:
    """The transcript has only the first 2 KB. The file is looked for beside it, whatever path the text gives."""
    name = re.search(r"tool-results[/\\]([\w.-]+)", preview)
    try:
        return files.decode_loosely(files.read_bytes(os.path.join(folder, name[1]), 2**26)) if name else ""
    except UnreadableFile:
        return ""


def failed_to_load(error: str) -> bool:
    """Whether the skill was found and its inline shell failed. An unknown or user-only skill never began."""
    return 'failed for pattern "' in error[:200]


def event_id(record: Record, place: object = "") -> str:
    return f"{record.get('uuid')} {record.get('timestamp')} {place}"


def has_other_hooks(summary: Record) -> bool:
    return any("/hooks/launch.sh" not in string(hook.get("command")) for hook in blocks(summary.get("hookInfos")))


def had_no_tools(error: str) -> bool:
    """Whether an agent was refused because its `tools` name nothing that exists."""
    return bool(re.search(r"(?i)\b(?:no|zero) (?:usable |available |valid )?tools\b", error[:600]))
