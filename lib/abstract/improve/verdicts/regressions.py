"""The regressions to tell the user of. Undoing one is their decision."""

from __future__ import annotations

from collections.abc import Sequence

from abstract import terminal
from abstract.improve.verdicts import display
from abstract.improve.verdicts.model import Verdict
from abstract.improve.verdicts.periods import CURRENT
from abstract.improve.verdicts.significance import IMPROVED, REGRESSED
from abstract.markup import one_line


def standing(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The regressions that nothing has put right: still in use, or buried under edits that brought no gain."""
    fixed = {verdict.skill: verdict.applied for verdict in verdicts if verdict.verdict == IMPROVED}
    return [
        verdict
        for verdict in verdicts
        if verdict.verdict == REGRESSED
        and (verdict.state == CURRENT or (verdict.undoable and fixed.get(verdict.skill, "") < verdict.applied))
    ]


def announcement(verdict: Verdict) -> str:
    if undo := display.undo_command(verdict):
        cause, cure = f"change {verdict.change}", f"To undo it: {undo}"
    else:
        cause, cure = "an edit made elsewhere", f"See: {terminal.command('verdicts', '--skill', verdict.skill)}"
    return one_line(f"{verdict.skill} regressed after {cause}: {display.counts(verdict)}. {cure}")
