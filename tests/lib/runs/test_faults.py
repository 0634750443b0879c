import pytest

from abstract.runs import faults
from abstract.runs.records import Words
from support.judged import BASE, failed, fenced, ok, run, tool, trace

HEADER = "---\nname: demo\ndescription: Makes tables.\n---\n\n"
LINE = "python3 ${CLAUDE_SKILL_DIR}/tab.py $ARGUMENTS --fast"
SKILL = HEADER + fenced(LINE)


def broken(run_id, argument="a.csv", folder=BASE, *later):
    command = f"python3 {folder}/tab.py {argument} --fast"
    call = failed(command, "tab.py: error: unrecognized arguments: --fast")
    return run(trace(fenced(command), call, *later, base_dir=folder, inserted=argument), run_id)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "SKILL.md"
    path.write_text(SKILL)
    return path


def test_one_fault_in_three_runs_at_its_line_in_the_file(file):
    fix = ok(f"python3 {BASE}/tab.py a.csv")
    runs = [broken("r1", "a.csv", BASE, fix), run(trace(), "r2"), broken("r3", ""), broken("r4", "b c", "/cache/2.0")]
    (fault,) = faults.find(runs, file)
    assert (fault.runs, fault.file, fault.line, fault.quote) == (("r1", "r3", "r4"), str(file), 9, LINE)
    assert (fault.summary, fault.fix) == ("tab.py: error: unrecognized arguments: --fast", fix.input["command"])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (SKILL.replace("# Demo\n", "# Demo\n\nMore.\n"), 11),
        (SKILL.replace(LINE, f"  {LINE}  "), 9),
        (SKILL.replace("$ARGUMENTS", "$sheet").replace("name: demo", "arguments: [sheet]"), 9),
        (fenced(LINE), 4),
        (SKILL.replace(" --fast", ""), None),
        (SKILL.replace("--fast", "--quick"), None),
        (HEADER + "$ARGUMENTS\n\nNever pass --fast.\n", None),
    ],
)
def test_evidence_follows_its_line_and_goes_with_it(file, text, line):
    file.write_text(text)
    assert [fault.line for fault in faults.find([broken("r1")], file)] == ([line] if line else [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(file, encoding):
    file.write_bytes(SKILL.replace("\n", "\r\n").encode(encoding))
    assert [(fault.line, fault.quote) for fault in faults.find([broken("r1")], file)] == [(9, LINE)]


def test_the_recorded_text_is_quoted_when_the_file_is_gone(file):
    file.unlink()
    for gone in (file, None):
        (fault,) = faults.find([broken("r1")], gone)
        assert (fault.file, fault.line, fault.quote) == (None, None, f"python3 {BASE}/tab.py a.csv --fast")


def test_of_two_equal_lines_the_one_that_was_marked(file):
    text = "Never mind this.\n```python\ntab --fast\n```\n" + fenced("tab --fast")
    file.write_text(HEADER + text)
    assert faults.find([run(trace(text, failed("tab --fast", "unknown flag: --fast")))], file)[0].line == 13


def test_a_bundled_file_that_has_been_added_is_no_fault_any_more(file):
    file.write_text(HEADER + "1. Read guide.md.")
    runs = [run(trace("3. Read guide.md.", tool("Read", "File does not exist.", file_path=f"{BASE}/guide.md")))]
    assert [(fault.line, fault.quote) for fault in faults.find(runs, file)] == [(6, "1. Read guide.md.")]
    file.with_name("guide.md").touch()
    assert faults.find(runs, file) == []


def test_a_load_error_points_at_its_inline_command(file):
    error = f'Shell command failed for pattern "!`cat {BASE}/a.txt`": [stderr]\ncat: a.txt: No such file or directory'
    runs = [run(trace("", ending="load-error", error=error))]
    file.write_text(HEADER + "Date: !`date`\nNotes: !`cat ${CLAUDE_SKILL_DIR}/a.txt` (read them)")
    assert [(fault.kind, fault.line) for fault in faults.find(runs, file)] == [("load-error", 7)]
    file.write_text(HEADER + "Date: !`date`")
    assert faults.find(runs, file) == []


def test_corrections_are_one_fault_that_keeps_the_words(file):
    runs = [run(trace(words=[Words("next-prompt", text)]), text) for text in ("wrong file", "you forgot the docs")]
    first, second = faults.find([*runs, broken("r1")], file)
    assert first.summary == 'The person said "you forgot the docs"; The person said "wrong file"'
    assert (len(first.runs), first.line, second.kind) == (2, None, "broken-command")


def test_a_slow_command_has_its_line_and_is_no_fault(file):
    command = f"python3 {BASE}/tab.py a --fast"
    runs = [run(trace(fenced(command), ok(command, ms=30_000), inserted="a"))]
    assert faults.find(runs, file) == []
    assert [(slow.line, slow.summary) for slow in faults.find_slow(runs, file)] == [(9, "`tab.py` took 30 s")]
