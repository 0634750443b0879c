"""A command, skill or file that the text requires and that runs never use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from abstract.evidence import Evidence, Signature
from abstract.runs.facts import Facts
from abstract.runs.patterns import counting
from abstract.runs.patterns.counting import Seen, SkillText
from abstract.skill import steps
from abstract.text import shell

KIND = "skipped-step"
_SHARE = 0.6
# To leave these out changes nothing that a run delivers: the model often has what they would show.
_ONLY_LOOKS = ("git status", "git diff", "git log", "git branch", "git show", "git rev-parse", "git remote")
_VERBS = {"command": "run", "skill": "use", "file": "read"}
_CURE = (
    "Give the step its reason, move it to where it is needed, or have a check enforce it. If it is not needed, cut it."
)


def find(seen: Sequence[Seen], text: SkillText) -> Iterator[Evidence]:
    """One for each step, however many of its demands are skipped."""
    told: set[str] = set()
    for step in steps.extract(text.text):
        for demand in step.demands:
            shown = [each for each in seen if each.facts.demands.get(demand.key) == "skipped"]
            could = sum(demand.key in each.facts.demands for each in seen)
            if _matters(demand) and demand.key not in told and counting.recurs(shown, could, _SHARE):
                told.update(each.key for each in step.demands)
                summary = f"Runs do not {_VERBS[demand.kind]} `{demand.name}`, which the text requires"
                yield counting.evidence(KIND, demand.key, summary, shown, could, text, demand.line)._replace(cure=_CURE)


def shown_in(address: str, runs: Sequence[Facts]) -> list[bool | None]:
    states = ({Signature(key).address: state for key, state in facts.demands.items()}.get(address) for facts in runs)
    return [None if state is None else state == "skipped" for state in states]


def _matters(demand: steps.Demand) -> bool:
    incidental = demand.command and (demand.command.program in shell.INCIDENTAL | {"jq", "sed", "awk", "xargs"})
    return not demand.conditional and not incidental and not demand.name.startswith(_ONLY_LOOKS)
