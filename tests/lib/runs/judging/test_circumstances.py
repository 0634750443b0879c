"""A sandbox makes a file look absent."""

import pytest

from support.judged import against, failed, fenced, ok, tool, trace
from support.repos import write


def lost(path):
    return failed(f"python3 {path}", f"python3: can't open file '{path}': [Errno 2] No such file or directory", 2)


@pytest.mark.parametrize(("seconds_later", "counts"), [(60, False), (-60, True)])
def test_a_script_that_was_on_disk_at_the_time_was_hidden(tmp_path, seconds_later, counts):
    script = tmp_path / "a.py"
    write(script, "")
    call = lost(script)._replace(time=script.stat().st_ctime + seconds_later)
    assert bool(against(trace(fenced(call.subject), call))) == counts


@pytest.mark.parametrize(
    ("later", "counts"),
    [
        ([ok("python3 /kit/a.py")], False),
        ([tool("Read", file_path="/kit/a.py")], False),
        ([tool("Write", file_path="/kit/a.py"), ok("python3 /kit/a.py")], True),
        ([], True),
    ],
)
def test_a_script_that_the_run_then_reached_was_hidden(later, counts):
    assert bool(against(trace(fenced("python3 /kit/a.py"), lost("/kit/a.py"), *later))) == counts
