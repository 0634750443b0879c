"""Read a 400 MB history, beside ccusage: from an empty store, with nothing new, and at a tenth of the size.

Given a folder of transcripts, it repeats them under new ids up to that size. Otherwise it makes up sessions with the
proportions of public ones: about 2.4 KB a line, and a sixth of the lines inside a run.
"""

from __future__ import annotations

import itertools
import json
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

from timing import Command, Ratio, compare, npm_peer, scratch_home, script

HISTORY_BYTES = 400 * 10**6

_ID = re.compile(rb'"(?:msg_|req_)\w{9}|\b[0-9a-f]{8}(?=-[0-9a-f]{4}-)|\ba[0-9a-f]{7}(?=[0-9a-f]{9}\b)')
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
_COMMANDS = ("git status", "git diff --stat", "make test", "gh pr view 12", "ls src", "npm run lint", "go vet ./...")
_STEP = "Read what it prints, and stop if anything looks wrong. " * 15
_SKILL = "".join(f"```bash\n{command}\n```\n\n{_STEP}\n\n" for command in _COMMANDS[:5])


def measure(folder: Path | None) -> list[Ratio]:
    with scratch_home() as (large, env), scratch_home() as (small, small_env):
        fill(large / ".claude/projects", folder, HISTORY_BYTES)
        fill(small / ".claude/projects", folder, HISTORY_BYTES // 10)
        runs = script("runs", "--days", 0, "--json")
        peer, cold, warm, tenth = compare(
            Command([ccusage(), "claude", "daily", "--offline", "--json"], env, large),
            Command(runs, env, large, before=lambda: shutil.rmtree(large / ".claude/abstract", ignore_errors=True)),
            Command(runs, env, large),
            Command(
                runs, small_env, small, before=lambda: shutil.rmtree(small / ".claude/abstract", ignore_errors=True)
            ),
        )
        most, tenth_most = _megabytes(runs, large, env), _megabytes(runs, small, small_env)
    processes = 1 + min(os.cpu_count() or 1, 4)  # an upper bound: workers share most of their pages
    return [
        Ratio("cold read of 400 MB", cold.seconds, "ccusage", peer.seconds, 1.5),
        Ratio("read with nothing new", warm.seconds, "ccusage", peer.seconds, 0.25),
        Ratio("cold read of 400 MB", cold.seconds, "the same of 40 MB", tenth.seconds, 11),
        Ratio("memory for 400 MB, all processes", most * processes, "the limit", 150, 1, "MB"),
        Ratio("memory for 400 MB, largest process", most, "the same for 40 MB", tenth_most, 1.5, "MB"),
    ]


def _megabytes(command: list[object], home: Path, env: dict[str, str]) -> float:
    """Measured from a small process of its own: a child's peak starts at its parent's, and this one is large."""
    shutil.rmtree(home / ".claude/abstract")
    probe = [sys.executable, "-c", _PEAK, *map(str, command)]
    peak = int(subprocess.run(probe, cwd=home, env=env, check=True, capture_output=True).stdout)
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def ccusage() -> Path:
    """Its native program where there is one: Node's start would flatter us."""
    modules = npm_peer("ccusage", "20.0.24")
    machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    native = modules / f"@ccusage/ccusage-{sys.platform}-{machine}/bin/ccusage"
    if not native.exists():
        return modules / ".bin/ccusage"
    native.chmod(0o755)
    return native


def fill(projects: Path, folder: Path | None, size: int) -> None:
    written = 0
    for name, data in _repeated(folder) if folder else _made_up():
        if written >= size:
            return
        (projects / name).parent.mkdir(parents=True, exist_ok=True)
        written += (projects / name).write_bytes(data)


def _repeated(folder: Path) -> Iterator[tuple[str, bytes]]:
    """New ids for each copy, so that neither program can drop it as a fork."""
    found = sorted(folder.rglob("*.jsonl"), key=lambda path: path.name)
    if not found:
        raise SystemExit(f"{folder} holds no transcripts")
    for copy in itertools.count():
        mark = b"%03x" % copy
        for path in found:
            place = path.parts[path.parts.index("subagents") - 1 :] if "subagents" in path.parts else [path.name]
            name = _renumbered("/".join(place).encode(), mark).decode()
            yield f"project-{copy}/{name}", _renumbered(path.read_bytes(), mark)


def _renumbered(data: bytes, mark: bytes) -> bytes:
    return _ID.sub(lambda match: match[0][:-3] + mark, data)


def _made_up() -> Iterator[tuple[str, bytes]]:
    chance = random.Random(1)
    for number in itertools.count():
        session = str(uuid.UUID(int=chance.getrandbits(128)))
        lines = (json.dumps(record, separators=(",", ":"), ensure_ascii=False) for record in _session(chance, session))
        yield f"project-{number % 8}/{session}.jsonl", "\n".join([*lines, ""]).encode()


def _session(chance: random.Random, session: str) -> Iterator[dict[str, object]]:
    seconds = itertools.count(chance.randrange(20 * 86400), 3)

    def record(**fields: object) -> dict[str, object]:
        day, rest = divmod(next(seconds), 86400)
        return {
            "parentUuid": session,
            "isSidechain": False,
            **fields,
            "uuid": str(uuid.UUID(int=chance.getrandbits(128))),
            "timestamp": f"2026-01-{day + 1:02}T{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}.000Z",
            "cwd": "/home/dev/project",
            "sessionId": session,
            "version": "2.1.200",
            "gitBranch": "main",
        }

    def user(content: object, **fields: object) -> dict[str, object]:
        return record(type="user", message={"role": "user", "content": content}, **fields)

    def reply(block: dict[str, object]) -> dict[str, object]:
        name = f"{chance.getrandbits(96):x}"
        usage = {"input_tokens": 10, "cache_read_input_tokens": 30000, "output_tokens": 200}
        message = {"model": "claude-opus-4-6", "id": f"msg_{name}", "role": "assistant", "content": [block]}
        return record(message={**message, "usage": usage}, requestId=f"req_{name}", type="assistant")

    def prose(most: int) -> str:
        return 'A line of "text" – and more.\n' * chance.randrange(most // 30)

    for _ in range(chance.randrange(4, 22)):
        if chance.random() < 1 / 6:
            name = f"release-{chance.randrange(30)}"
            yield user(f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>")
            yield user([{"type": "text", "text": f"Base directory for this skill: /s/{name}\n\n{_SKILL}"}], isMeta=True)
        else:
            yield user("Now do the next part, please.")
        for _ in range(chance.randrange(22)):
            call, output = f"toolu_{chance.getrandbits(96):x}", prose(3400)
            tool = chance.choice(("Bash", "Bash", "Read", "Edit"))
            given = {"command": chance.choice(_COMMANDS)} if tool == "Bash" else {"file_path": "a", "text": prose(4800)}
            yield reply({"type": "text", "text": prose(3400)})
            yield reply({"type": "tool_use", "id": call, "name": tool, "input": given})
            result = {"tool_use_id": call, "type": "tool_result", "content": output, "is_error": chance.random() < 0.03}
            yield user([result], toolUseResult={"stdout": output})
            yield {"type": "last-prompt", "lastPrompt": "Now do the next part, please.", "sessionId": session}
        yield reply({"type": "text", "text": "Done."})
