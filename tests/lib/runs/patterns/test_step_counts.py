from abstract.runs.facts import Facts
from abstract.runs.patterns import step_counts


def test_an_everyday_program_in_several_steps_counts_for_none_of_them():
    text = "1. Run `ls plans/`.\n2. Run `ls notes/`.\n3. Run `mkdir -p out/`.\n"
    run = Facts(demands={"command ls": "failed", "command mkdir": "followed"})

    counts = step_counts.count(text, [run])

    assert [(each.observable, each.followed) for each in counts] == [(False, 0), (False, 0), (True, 1)]
