import codecs
import os
import random
import subprocess
import sys

import pytest

from abstract import files
from abstract.errors import UnreadableFile
from support import ROOT
from support.repos import write

TEXT = "naïve\n日本語\n"
SAVED_FORMS = {
    "plain": TEXT.encode(),
    "bom": codecs.BOM_UTF8 + TEXT.encode(),
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "utf-16-le": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
}


@pytest.mark.parametrize("data", SAVED_FORMS.values(), ids=SAVED_FORMS)
def test_every_saved_form_reads_alike_and_writes_back_unchanged(tmp_path, data):
    path = write(tmp_path / "a.md", data)
    decoded = files.read_decoded(path)
    assert files.read_text(path) == TEXT
    assert decoded.encode(decoded.text) == data


@pytest.mark.parametrize(
    ("make", "cause", "line"),
    [
        (lambda path: None, "missing", 1),
        (lambda path: path.symlink_to("nowhere"), "missing", 1),
        (lambda path: path.symlink_to(path), "missing", 1),
        (lambda path: path.mkdir(), "folder", 1),
        (os.mkfifo, "folder", 1),
        (lambda path: write(path, b"\x89PNG\0\0"), "binary", 1),
        (lambda path: write(path, "one\ncafé\n".encode("latin-1")), "encoding", 2),
        (lambda path: write(path, "x" * 101), "too-large", 1),
    ],
)
def test_an_unreadable_file_names_its_cause(tmp_path, make, cause, line):
    make(tmp_path / "a.md")
    with pytest.raises(UnreadableFile, match=r"a\.md") as raised:
        files.read_text(tmp_path / "a.md", limit=100)
    assert (raised.value.cause, raised.value.line) == (cause, line)


def test_bad_json_names_its_line(tmp_path):
    with pytest.raises(UnreadableFile, match="line 3"):
        files.read_json(write(tmp_path / "a.json", '{\n"a": 1\n"b": 2}'))


@pytest.mark.skipif(not hasattr(sys, "get_int_max_str_digits"), reason="this Python reads any number")
def test_json_with_a_number_that_python_refuses_is_bad_input():
    with pytest.raises(UnreadableFile, match="thousands of digits"):
        files.parse_json("9" * 5000, "a.json")


def test_lines_join_back_and_are_numbered_as_in_an_editor():
    rng = random.Random(1)
    for _ in range(300):
        text = "".join(rng.choices(["a", "\n", "\r\n", "\r", "\x0c", "\u2028"], k=rng.randrange(12)))
        lines = files.lines_with_endings(text + "end")
        assert "".join(lines) == text + "end"
        assert len(lines) == files.unix_newlines(text).count("\n") + 1


def test_an_atomic_write_keeps_the_mode_and_the_link(tmp_path):
    real = write(tmp_path / "real/run.sh", "old")
    real.chmod(0o751)
    (tmp_path / "link").symlink_to(real)
    files.write_atomic(tmp_path / "link", "new")
    assert (real.read_text(), real.stat().st_mode & 0o777, os.listdir(real.parent)) == ("new", 0o751, ["run.sh"])


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    path = write(tmp_path / "notes/a.md", "old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        files.write_atomic(path, "new")
    assert (path.read_text(), os.listdir(path.parent)) == ("old", ["a.md"])


def test_setting_aside_never_overwrites_an_earlier_file(tmp_path):
    kept = [files.set_aside(write(tmp_path / "a.json", text)) for text in ("first", "second")]
    assert [path.read_text() for path in kept] == ["first", "second"]


def test_a_lock_excludes_others_until_its_holder_is_killed(tmp_path):
    code = "import pathlib, sys; from abstract import files\n"
    code += "with files.locked(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "lock"], cwd=ROOT / "lib", **pipes) as holder:
        holder.stdout.readline()
        with files.locked(tmp_path / "lock", wait=False) as held:
            assert not held
        holder.kill()
    with files.locked(tmp_path / "lock", wait=False) as held:
        assert held
