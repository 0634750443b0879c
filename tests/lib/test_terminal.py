import io
import sys

import pytest

from abstract import terminal


def test_columns_line_up_with_wide_characters():
    table = terminal.table(["Skill", "Runs"], [["日本語", 3], ["e\u0301", 12]], right=["Runs"])
    assert table.splitlines() == ["Skill   Runs", "日本語     3", "e\u0301         12"]


def test_the_widest_column_gives_way_to_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert terminal.table(["N", "Why"], [[1, "語" * 30]]).splitlines() == ["N  Why", "1  " + "語" * 8 + "…"]


def test_a_cell_cannot_steer_the_terminal():
    assert terminal.table(["A"], [["\x1b[2Jx\ny"]]) == "A\nx y"


def test_colour_needs_a_terminal_and_no_objection(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: False)
    assert terminal.paint("x", "red") == "x"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert terminal.paint("x", "red") == "\x1b[31mx\x1b[0m"
    monkeypatch.setenv("NO_COLOR", "1")
    assert terminal.paint("x", "red") == "x"


def test_progress_shows_only_once_work_is_long(monkeypatch, capsys):
    times = iter([0, 1, 3, 3, 4])
    monkeypatch.setattr(terminal.time, "monotonic", lambda: next(times, 4))
    assert list(terminal.progress("abc", "Reading", 3)) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "Reading: 1/3\n")


def test_a_suggested_command_quotes_its_arguments():
    assert terminal.command("undo", "a b; rm").endswith(" 'a b; rm'")


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "é😀"), ("ascii", "\\u00e9\\ud83d\\ude00")])
def test_json_is_readable_where_it_can_be_and_valid_everywhere(monkeypatch, encoding, shown):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding, write_through=True))
    terminal.print_json("é😀")
    assert sys.stdout.buffer.getvalue().decode() == f'"{shown}"\n'
