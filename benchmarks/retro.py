"""`retrospect` beside `git status` in a repository of 50,000 files.

With a folder of transcripts as its argument, it also checks the replay of real edits against the text that the host
recorded.
"""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from timing import IDLE_PYTHON, ROOT, Command, Ratio, compare, scratch_home, script

sys.path.insert(0, str(ROOT / "lib"))

from abstract import clock
from abstract.retro.authorship import activity, tool_edits

FILES, DELIVERED, EDITED = 50_000, 20, 5


def measure(folder: Path | None) -> list[Ratio]:
    """It makes its own repository, whatever folder is given."""
    with scratch_home() as (home, env):
        large, small = _repository(home / "large", FILES, env), _repository(home / "small", 1, env)
        _deliver_and_edit(large, Path(env["CLAUDE_CONFIG_DIR"]))
        found = subprocess.check_output(
            list(map(str, script("retrospect", "--json"))), cwd=large, env=env, stderr=subprocess.DEVNULL
        )
        if len(json.loads(found)["hunks"]) != EDITED:
            raise RuntimeError(f"retrospect did not find the {EDITED} edits")
        ours, status, start_up, idle = compare(
            Command(script("retrospect", "--json"), env, large),
            Command(["git", "--no-optional-locks", "status"], env, large),
            Command(script("retrospect", "--json"), env, small),
            Command(IDLE_PYTHON, env),
            repeats=9,
        )
    beyond = ours.seconds - start_up.seconds
    strict = 3 * status.seconds + idle.seconds
    return [
        Ratio("retrospect on 50,000 files", ours.seconds, "3 × git status + python3 -c pass", strict, 1),
        Ratio("retrospect on 50,000 files, less its time on one file", beyond, "git status", status.seconds, 3),
    ]


def replay_figures(folder: Path) -> Counter[str]:
    """For each Edit whose earlier text was recorded: can that text be had again from the later text and the call?"""
    figures: Counter[str] = Counter()
    for session in sorted(folder.rglob("*.jsonl")):
        with open(session, "rb") as file:
            cwd = next((json.loads(line).get("cwd") for line in file if b'"cwd":' in line), None)
        for write in activity.of_sessions(Path(cwd), [str(session)]).writes if cwd else ():
            before = tool_edits.before(write)
            if before and tool_edits.whole(write) is None:
                after = tool_edits.redo(write, before)
                patch_only = write._replace(edit=write.edit._replace(replacements=[]))
                figures["edits"] += 1
                figures["taken back exactly"] += tool_edits.undo(write, after) == before
                figures["taken back exactly from the patch alone"] += tool_edits.undo(patch_only, after) == before
    return figures


def _repository(root: Path, count: int, env: dict[str, str]) -> Path:
    for number in range(count):
        path = root / f"part{number // 100}" / f"file{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"file {number}\n", encoding="utf-8")
    skill = root / ".claude/skills/alpha/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\ndescription: Writes.\n---\nWrite it.\n", encoding="utf-8")
    time.sleep(1)  # or git reads again each file that is as new as its index
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *identity, *arguments], cwd=root, env=env, check=True)
    return root


def _deliver_and_edit(root: Path, config: Path) -> None:
    records = []
    text = "".join(f"line {number} of the delivery\n" for number in range(200))
    for number in range(DELIVERED):
        path = root / f"part{number}" / "delivered.txt"
        path.write_text(text, encoding="utf-8")
        call = {"type": "tool_use", "id": number, "name": "Write", "input": {"file_path": str(path), "content": text}}
        common = {"timestamp": clock.stamp(), "cwd": str(root), "attributionSkill": "alpha"}
        records.append({**common, "type": "assistant", "message": {"content": [call]}})
        result = {"type": "tool_result", "tool_use_id": number}
        records.append({**common, "type": "user", "message": {"content": [result]}})
    transcript = config / "projects/large/session.jsonl"
    transcript.parent.mkdir(parents=True)
    transcript.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    time.sleep(0.05)
    for number in range(EDITED):
        (root / f"part{number}" / "delivered.txt").write_text(text.replace("line 7 ", "row 7 "), encoding="utf-8")


if __name__ == "__main__":
    print(*(replay_figures(Path(sys.argv[1])).items() if sys.argv[1:] else measure(None)), sep="\n")
