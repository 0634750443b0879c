import json
import stat
import subprocess
import sys

import pytest

from abstract import schemas, store
from abstract.retro.datasets import labels
from support import ROOT
from support.repos import write

ROW = "src/jar.py\tagents/cook.md\tcompleteness\thigh\t3\t1\tseal lids"


@pytest.fixture
def append(job, project):
    def run(table, *arguments):
        changes = write(project / "changes.tsv", table)
        return job("append_labels", "--worktask-id=wt-7", f"--changes={changes}", *(arguments or ["--dataset=l.jsonl"]))

    return run


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_row_is_compact_and_has_the_published_id(append, project):
    first = append(ROW, "--dataset=l.jsonl", "--count-out=logs/n")
    assert (project / "l.jsonl").read_text()[28:] == (
        ',"worktask_id":"wt-7","run_index":0,"stage":"ST","path":"src/jar.py","target":"agents/cook.md",'
        '"category":"completeness","confidence":"high","lines_added":3,"lines_removed":1,"summary":"seal lids",'
        '"label_id":"3c2c2aa12518c515"}\n'
    )
    assert schemas.problems("label", rows(project / "l.jsonl")[0]) == []
    assert "SELF_IMPROVE_LABELS=0" in first.err
    assert (project / "logs/n").read_text() == "1\n"

    again = append(f"{ROW}\n{ROW.replace('completeness', 'accuracy')}", "--dataset=l.jsonl", "--count-out=logs/n")
    assert "SELF_IMPROVE_LABELS" not in again.err
    assert "another category" in again.err
    assert ((project / "logs/n").read_text(), len(rows(project / "l.jsonl"))) == ("0\n", 1)


@pytest.mark.parametrize(
    "table",
    [
        f"\ufeff{ROW}\r\n",
        f"\n\n{ROW}\n \n\t\t\n",
        f"{ROW}\r\n".encode("utf-16"),
        '"' + ROW.replace("\t", '"\t"') + '"',
        f"path\ttarget\tx\n{ROW}\t\t",
    ],
)
def test_a_table_however_it_was_saved(append, project, table):
    assert append(table).code == 0
    assert [row["label_id"] for row in rows(project / "l.jsonl")] == ["3c2c2aa12518c515"]


def test_empty_cells_do_not_shift_the_others(append, project):
    append("a.py\t\t\t\t\t2\tfixed")
    assert list(rows(project / "l.jsonl")[0].values())[4:11] == [
        "a.py",
        "unknown",
        "unclassified",
        "unknown",
        0,
        2,
        "fixed",
    ]


@pytest.mark.parametrize(("bad", "cause"), [("a.py\tb", "2 of 7"), (ROW.replace("3", "three"), "added is 'three'")])
def test_a_bad_row_is_named_and_nothing_is_added(append, project, bad, cause):
    result = append(f"{ROW}\n\n{bad}")
    assert (result.code, f"line 3: {cause}" in result.err, (project / "l.jsonl").exists()) == (1, True, False)


def test_a_secret_in_a_summary_is_masked(append, project):
    append(f"{ROW} with ghp_" + "a1" * 15)
    assert rows(project / "l.jsonl")[0]["summary"] == "seal lids with [redacted]"


def test_a_cut_last_line_does_not_spoil_the_next(append, project):
    write(project / "l.jsonl", '{"ts":"20')
    assert "line 1" in append(ROW).err
    assert json.loads((project / "l.jsonl").read_text().splitlines()[1])["path"] == "src/jar.py"


def test_where_the_dataset_lives(append, project, home, monkeypatch):
    assert "fallback" in append(ROW, "--plugin-data=${CLAUDE_PLUGIN_DATA}").err
    assert append(ROW, "--plugin-data=data").code == 1
    monkeypatch.setenv("CLAUDE_PLUGIN_DATA", str(home / "env"))
    append(ROW, "--plugin-data=")
    append(ROW, f"--plugin-data={home}/flag")
    for folder in (project / "evals", home / "env/self-improvement", home / "flag/self-improvement"):
        assert len(rows(folder / "failure-labels.jsonl")) == 1
    assert stat.S_IMODE((home / "flag/self-improvement").stat().st_mode) == 0o700


def test_opting_out(append, project, monkeypatch):
    monkeypatch.setenv("SELF_IMPROVE_LABELS", "0")
    assert append(ROW, "--dataset=l.jsonl", "--count-out=n").code == 0
    assert ((project / "n").read_text(), (project / "l.jsonl").exists()) == ("0\n", False)


def test_eight_writers_lose_and_repeat_no_row(project):
    command = [sys.executable, "-S", ROOT / "scripts/append_labels.py", "--worktask-id=w", "--dataset=l.jsonl"]
    tables = [write(project / f"{n}.tsv", "".join(f"{ROW} {n} {k}\n{ROW} {k}\n" for k in range(50))) for n in range(8)]
    writers = [subprocess.Popen([*command, f"--changes={table}"], stderr=subprocess.DEVNULL) for table in tables]
    assert [writer.wait() for writer in writers] == [0] * 8
    ids = [row["label_id"] for row in rows(project / "l.jsonl")]
    assert len(ids) == len(set(ids)) == 450


def test_the_store_keeps_a_copy_and_merges_by_id(append, project, job):
    append(ROW)
    with store.connect() as db:
        [row] = labels.load(db)
        assert row == rows(project / "l.jsonl")[0]
        assert labels.save(db, [row, {**row, "label_id": "0" * 16}]) == 1
    assert job("label_stats", "--stored", "--format=json").json["total"] == 2


def test_statistics(append, job):
    empty = job("label_stats", "--dataset=l.jsonl", "--format=json")
    assert (empty.json["total"], schemas.problems("label_stats", empty.json)) == (0, [])
    append("".join(f"{ROW} {number}\n" for number in range(99)))
    assert "99/100 rows — not yet" in job("label_stats", "--dataset=l.jsonl").out
    append("b\tagents/b.md\ttone\tlow\t1\t1\tword")
    stats = job("label_stats", "--dataset=l.jsonl", "--format=json").json
    assert stats["recurring"] == {"targets": {"agents/cook.md": 99}, "categories": {"completeness": 99}}
    assert (stats["by_confidence"], stats["taxonomy"]["ready"]) == ({"high": 99, "low": 1}, True)
    assert "recurring" not in job("label_stats", "--dataset=l.jsonl", "--min-count=0").out


def test_counts(job, project, home):
    write(project / "set", "\ufeffa\r\n\r\nb")
    write(project / "changes", "a\t1\t1\n")
    flags = [
        "--worktask-id=w",
        "--run-index=2",
        "--context-set=set",
        "--changes=changes",
        "--mapped=no",
        "--appended=no",
    ]
    for extra in ([], ["--dry-run", f"--plugin-data={home}"], [f"--plugin-data={home}"]):
        said = job("pipeline_counts", *flags, *extra).err
        assert "self-improve-counts: context_paths=2 changed_paths=1 mapped_rows=0 appended_rows=0\n" in said
        assert "emptied at mapped_rows" in said
    dataset = home / "self-improvement/pipeline-counts.jsonl"
    [row] = rows(dataset)
    assert (schemas.problems("pipeline_counts", row), row["run_index"], row["dataset_source"]) == ([], 2, "plugin-data")
    assert (stat.S_IMODE(dataset.stat().st_mode), (project / "evals").exists()) == (0o600, False)


def test_a_self_test_can_fail(job, monkeypatch):
    monkeypatch.setattr(labels, "append", lambda *_: 0)
    assert job("append_labels", "--self-test").code == 2


@pytest.mark.parametrize(
    ("cell", "summary"), [('"no ""hype"""', 'no "hype"'), ('"a\tb"', "a\tb"), ('"less is more"', '"less is more"')]
)
def test_a_summary_loses_only_a_spreadsheets_quotes(append, project, cell, summary):
    append(ROW.replace("seal lids", cell))
    assert rows(project / "l.jsonl")[0]["summary"] == summary


@pytest.mark.parametrize("title", ["Edits of May", "Edits of May\t\t\t\t\t\t", "Edits\n\npath\ttarget\tcategory"])
@pytest.mark.parametrize("total", ["Total\t\t\t\t3\t1\t", "Total\t3\t1", "TOTAL\t\t\t\t3\t1\t1 row"])
def test_a_title_or_a_total_is_no_label(append, project, title, total):
    assert append(f"{title}\n{ROW}\n{total}").code == 0
    assert [row["path"] for row in rows(project / "l.jsonl")] == ["src/jar.py"]


def test_the_count_replaces_only_a_count(job, project):
    skill, table = write(project / "SKILL.md", "# Jam\n"), write(project / "t.tsv", ROW)
    flags = ("--worktask-id=7", "--changes", table, "--dataset", project / "l.jsonl", "--count-out")
    assert (job("append_labels", *flags, skill).code, skill.read_text()) == (1, "# Jam\n")
    assert not (project / "l.jsonl").exists()
    assert job("append_labels", *flags, write(project / "n", "9\n")).code == 0
    assert (project / "n").read_text() == "1\n"


@pytest.mark.parametrize(("text", "code"), [("# Jam\n", 1), ('{\n  "a": 1\n}\n', 1), ("\ufeff\n", 0), ('{"ts":"20', 0)])
def test_labels_are_not_added_to_another_kind_of_file(append, project, text, code):
    dataset = write(project / "l.jsonl", text)
    assert (append(ROW).code, dataset.read_bytes() == text.encode()) == (code, bool(code))
