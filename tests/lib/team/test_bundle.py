import copy
import json
import random

import pytest

from abstract import schemas
from abstract.errors import AbstractError
from abstract.team import bundle, validation
from support.teams import records, rewritten


def refusal(machine, *paths):
    with machine.db() as db:
        before = list(db.iterdump())
    result = machine.job("import_data", *paths)
    with machine.db() as db:
        assert list(db.iterdump()) == before
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    return result.err


def test_a_cut_at_any_byte_is_called_a_cut(first, tmp_path):
    whole, cut = first.export().read_bytes(), tmp_path / "cut.jsonl"
    for length in range(1, len(whole) - 1):
        cut.write_bytes(whole[:length])
        with pytest.raises(AbstractError, match="is cut short"):
            list(bundle.read(cut))


def test_a_bundle_that_lacks_any_one_line_changes_nothing(first, second, tmp_path):
    lines, cut = first.export().read_text().splitlines(keepends=True), tmp_path / "cut.jsonl"
    for gone in range(len(lines)):
        cut.write_text("".join(lines[:gone] + lines[gone + 1 :]))
        assert "is cut short" in refusal(second, cut)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "is empty"),
        (lambda text: "id,skill\n1,deploy\n", "is not a bundle"),
        (lambda text: '{"type":"user","message":{}}\n', "is not a bundle"),
        (lambda text: "[" * 100_000, "is not a bundle"),
        (lambda text: "\x1f\0", "is binary"),
        (lambda text: text.replace("abstract-bundle", "other-bundle"), "is not a bundle"),
        (lambda text: text.replace('"version":1}', '"version":2,"new":1}'), "newer bundle (version 2)"),
        (lambda text: text.replace('"tokens":900', '"tokens":901'), "checksum is wrong"),
        (lambda text: text.replace('"tokens":900', '"tokens":-1'), "on line 2, run.tokens must be a whole number"),
        (lambda text: text.replace('"tokens":900', '"tokens"'), "is damaged: line 2"),
        (lambda text: text.replace('"type":"label"', '"type":"note"'), "'note' is not a type of record"),
        (lambda text: text[: text.index('{"records"')] + text, "another bundle begins on line 7"),
    ],
)
def test_one_bad_file_keeps_out_the_good_one_too(first, second, spoil, cause):
    good, bad = first.export(), first.export()
    bad.write_text(spoil(bad.read_text()))

    error = refusal(second, good, bad)

    assert cause in error and str(bad) in error and "Nothing was imported" in error


def test_otlp_is_not_taken_for_a_bundle(first, second):
    assert "is not a bundle but OTLP" in refusal(second, first.export("--format", "otlp"))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", "\n\n").rstrip()).encode(),
        lambda text: (text + text).encode(),
        lambda text: "\n".join(json.dumps(dict(reversed(json.loads(x).items()))) for x in text.splitlines()).encode(),
    ],
)
def test_a_bundle_reads_the_same_however_it_was_saved(first, resave):
    path = first.export("--include-text")
    expected = {bundle.encode(record) for record in bundle.read(path)}
    path.write_bytes(resave(path.read_text()))

    assert {bundle.encode(record) for record in bundle.read(path)} == expected and len(expected) == 5


@pytest.mark.parametrize(
    ("index", "field"),
    [(0, "project"), (0, "base_dir"), (0, "origin"), (3, "path"), (3, "backup"), (3, "files"), (3, "plugin_folder")],
)
def test_a_record_cannot_name_a_path(first, second, project, index, field):
    path = rewritten(first.export(), lambda found: found[index].update({field: str(project)}))

    assert f".{field} is not a field of this format" in refusal(second, path)


def test_a_day_that_does_not_exist_is_refused(first, second):
    path = rewritten(first.export(), lambda found: found[0].update(started="2030-02-30T00:00:00.000Z"))

    assert "run.started must be a UTC time" in refusal(second, path)


def test_the_quick_check_agrees_with_jsonschema(first):
    path, chance, published = first.export("--include-text"), random.Random(1), schemas.validator("bundle")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    assert all(map(published.is_valid, lines))
    odd = [None, True, -1, 3, 2.5, 10**13, "", "x", "A b", "a\x1bb", "x" * 400, [], ["x"], [1], {}, {"a": 1}]
    verdicts = set()
    for _ in range(500):
        line = inner = copy.deepcopy(chance.choice(lines))
        key = chance.choice([*inner, "extra"])
        while isinstance(inner[key] if key != "extra" else 0, (dict, list)) and inner[key] and chance.random() < 0.8:
            inner = inner[key]
            key = chance.choice([*inner, "extra"] if isinstance(inner, dict) else range(len(inner)))
        inner[key] = chance.choice(odd)
        if chance.random() < 0.2:
            del inner[key]
        verdicts.add(valid := published.is_valid(line))
        assert (not validation.problem(line)) == valid, line
    assert verdicts == {True, False} and len(records(path)) == 5
