import random

from abstract.skill import yaml_values

KEYS = ("name", "description", "allowed-tools", "a_b", "é", "aé", "true", "Null", "no", "1", "<<", "-a", "k" * 1100)
WORDS = ("Merges PDFs", "true", "null", "12", "1.5", "日本語", "😀", "a", "_", "...", "---")
MARKS = (*" \t\n\r:#\"'\\-?,[]{}&*!|>%@`~\x7f\x85\xa0\u2028\ufeff", ": ", " #", "  ")


def random_header(chance):
    lines = []
    for _ in range(chance.randint(1, 3)):
        value = "".join(chance.choice(chance.choice((WORDS, WORDS, MARKS))) for _ in range(chance.randint(0, 4)))
        key = chance.choice(chance.choice((KEYS[:4], KEYS)))
        lines.append(f'{key}: "{value}"' if chance.random() < 0.3 else f"{key}: {value}")
    return "\n".join(lines) + chance.choice(("", "\n"))


def test_a_flat_header_reads_as_the_parser_reads_it(monkeypatch):
    chance = random.Random(0)
    headers = [random_header(chance) for _ in range(10_000)]
    flat = {header: document for header in headers if (document := yaml_values._flat(header))}
    monkeypatch.setattr(yaml_values, "_FLAT_WITHIN", 0)

    assert len(flat) > 500
    for header, document in flat.items():
        assert repr(document) == repr(yaml_values.load(header)), header
