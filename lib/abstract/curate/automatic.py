"""Tell the requests that a button or a loop sent from those that a person typed."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

from abstract import clock
from abstract.curate.habits import Habit, sessions
from abstract.curate.records import SeenRequest, SeenSession

_LOOP_GAP = 3600  # seconds
_LOOP_TEXT, _LOOP_ROUNDS = 200, 5


def find(found: Sequence[Habit], requests: Sequence[SeenRequest], seen: Mapping[str, SeenSession]) -> set[str]:
    """The ids of the requests that a button or a loop sent."""
    in_an_app = {request.session for request in requests if request.wrapped}
    sent = (habit for habit in found if _is_a_button(habit, in_an_app) or _is_a_loop(habit, seen))
    return {request.id for habit in sent for request in habit.requests}


def _is_a_button(habit: Habit, in_an_app: set[str]) -> bool:
    """A person's wording varies. A button has one or two, and an application around it."""
    forms = Counter(request.text for request in habit.requests if request.length < _LOOP_TEXT)
    fixed = sum(count for _, count in forms.most_common(2) if count > 1)
    wrapped = sum(request.session in in_an_app for request in habit.requests)
    return fixed >= 0.75 * len(habit.requests) and 2 * wrapped >= len(habit.requests)


def _is_a_loop(habit: Habit, seen: Mapping[str, SeenSession]) -> bool:
    """One text, over and over in a session, or as all that is said in sessions that follow each other closely."""
    text, count = Counter(re.sub(r"\d+", "", request.text) for request in habit.requests).most_common(1)[0]
    if count < 0.8 * len(habit.requests):
        return False
    if count >= _LOOP_ROUNDS * sessions(habit.requests):
        return True
    alone = [request for request in habit.requests if request.session in seen and seen[request.session].prompts == 1]
    times = [clock.parse(request.time).timestamp() for request in alone]
    gaps = [later - earlier for earlier, later in zip(times, times[1:])]
    return len(text) >= _LOOP_TEXT and len(alone) >= 0.8 * count and statistics.median(gaps) < _LOOP_GAP
