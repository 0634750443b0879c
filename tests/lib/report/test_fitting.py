import json

from abstract.report import fitting
from abstract.report.fitting import Quote, Some


def test_what_is_past_a_limit_is_counted():
    text = fitting.to_json({"list": Some(range(5), 2, str), "long": Quote("x" * 700), "none": Quote(None)})

    assert json.loads(text) == {"list": {"items": ["0", "1"], "more": 3}, "long": "x" * 599 + "…", "none": ""}


def test_a_crowded_page_gives_up_detail_and_no_skill(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_BYTES", 100_000)
    skills = [{"name": number, "errors": Some(["<字>" * 500] * 30, 20, Quote)} for number in range(50)]

    text = fitting.to_json({"skills": skills})

    assert len(text.encode()) <= 100_000
    kept = [(len(skill["errors"]["items"]), skill["errors"]["more"]) for skill in json.loads(text)["skills"]]
    assert kept == [(2, 28)] * 50


def test_no_text_can_end_the_element_or_spoil_the_encoding():
    text = fitting.to_json({"name": "</ScRiPt><!--\ud800\u202e"})

    assert b"<" not in text.encode("utf-8")
    assert json.loads(text) == {"name": "</ScRiPt><!--"}
