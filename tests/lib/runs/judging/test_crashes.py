"""Scripts that ship with a skill, run for real so that the tracebacks are the interpreter's own."""

import subprocess
import sys

import pytest

from abstract.runs import faults
from support.judged import BASE, against, failed, fenced, ok, run, tool, trace
from support.repos import write


@pytest.fixture
def skill(tmp_path):
    write(tmp_path / "kit/skills/demo/SKILL.md", "Run `python3 scripts/a.py <file>`.\n")
    return tmp_path / "kit/skills/demo"


def crashed(skill, code, *later, script="scripts/a.py", **fields):
    path = (skill / script).resolve()
    write(path, f"import json, sys\n\n{code}\n")
    command = f"python3 {path} notes.txt"
    error = subprocess.run([sys.executable, path, "notes.txt"], capture_output=True, text=True, check=False).stderr
    calls = [failed(command, error), *(call or ok(command) for call in later)]
    return trace(fenced(f"python3 {path} <file>"), *calls, base_dir=str(skill), **fields)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("int('3.5')", "ValueError"),
        ("raise RuntimeError('no template')", "RuntimeError"),
        ("json.loads('')", "json.decoder.JSONDecodeError"),
        ("print(total)", "NameError"),
        ("import nonesuch", "ModuleNotFoundError"),
        ("open(__file__ + '.txt')", "FileNotFoundError"),
    ],
)
def test_a_crash_is_at_the_scripts_own_line_until_that_changes(skill, code, error):
    one = run(crashed(skill, code))
    (fault,) = faults.find([one], skill / "SKILL.md")
    assert (one.outcome, fault.file, fault.line, fault.quote) == ("failure", str(skill / "scripts/a.py"), 3, code)
    assert fault.summary.startswith(f"scripts/a.py, line 3: {error}")
    assert fault.traceback.startswith("Traceback") and error in fault.traceback.split("\n")[-1]
    write(skill / "scripts/a.py", "print('fixed')\n")
    assert faults.find([one], skill / "SKILL.md") == []


def test_a_plugins_script_is_found_from_the_skill(skill):
    one = run(crashed(skill, "int('')", script="../../tools/a.py")._replace(skill="kit:demo"))
    assert [fault.file for fault in faults.find([one], skill / "SKILL.md")] == [str(skill.parents[1] / "tools/a.py")]


@pytest.mark.parametrize(
    "code",
    [
        "open(sys.argv[1])",
        "raise ValueError(f'{sys.argv[1]} has no title')",
        "raise ConnectionError('refused')",
        "assert False, 'the totals differ'",
        "sys.exit('ValueError: bad row')",
    ],
)
def test_bad_input_and_circumstance_are_not_the_scripts_fault(skill, code):
    assert not against(crashed(skill, code))


def test_a_script_that_works_once_its_input_is_fixed_was_right(skill):
    assert not against(crashed(skill, "json.loads('')", tool("Edit", file_path="notes.txt"), None))
    assert against(crashed(skill, "json.loads('')", tool("Edit", file_path=f"{skill}/scripts/a.py"), None))


def test_a_node_script():
    output = f"{BASE}/a.js:7\n  throw new RangeError('far');\n  ^\n\nRangeError: far\n    at go ({BASE}/a.js:7:9)"
    (mark,) = against(trace(fenced(f"node {BASE}/a.js"), failed(f"node {BASE}/a.js", output)))
    assert (mark.file, mark.line, mark.quote) == ("a.js", 7, "throw new RangeError('far');")
