import random

from abstract.text import diff


def test_blocks_rebuild_the_new_text_and_never_touch():
    chance = random.Random(4)
    for _ in range(1000):
        lines = ["", *map(str, range(chance.choice([2, 10, 400])))]
        old = chance.choices(lines, k=chance.choice([0, 5, 30, 300]))
        new, rebuilt = list(old), list(old)
        for _ in range(chance.randint(0, 5)):
            at = chance.randint(0, len(new))
            new[at : at + chance.randint(0, 3)] = chance.choices(lines, k=chance.randint(0, 3))
        found = diff.blocks(old, new)
        for a, b, c, d in reversed(found):
            rebuilt[a:b] = new[c:d]
        assert rebuilt == new
        assert all(first.b < second.a for first, second in zip(found, found[1:]))


def test_a_large_repetitive_file_is_compared():
    old = [str(number % 7) for number in range(100_000)]
    assert diff.blocks(old, ["new", *old[1:-1], "new"]) == [(0, 1, 0, 1), (99_999, 100_000, 99_999, 100_000)]
