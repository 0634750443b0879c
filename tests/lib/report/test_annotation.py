import pytest

from abstract.evidence import Evidence
from abstract.report import annotation
from abstract.runs.patterns.counting import SkillText


@pytest.mark.parametrize(("quote", "line"), [("make ship", 2), ("--dry", 1), ("make pack", None), ("ls spring/", 4)])
def test_a_quote_stands_at_its_own_line_of_a_recorded_text(quote, line):
    text = SkillText("make ship --dry\nmake ship\n$ARGUMENTS\nls $ARGUMENTS/")

    assert annotation.line_of(Evidence("broken-command", "", "s", quote=quote), text) == line
