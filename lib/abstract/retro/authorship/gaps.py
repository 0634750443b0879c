"""Who changed a file between two sights of it, where no call on record did."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Sequence

from abstract.retro.authorship import formatting, layout_diff, shell_effects
from abstract.retro.authorship.activity import Shell, ToolWrite
from abstract.retro.authorship.line_history import Cause, LineHistory
from abstract.retro.authorship.sights import Sight, World

_PROMPT_LAG = 5.0  # between the hook that sees a prompt and the transcript's record of it, at most


class Gap:
    """The time between two sights, in which the file changed."""

    def __init__(
        self,
        names: Sequence[str],
        history: LineHistory,
        foreign: Counter[str],
        sight: Sight,
        since: float,
        last_write: ToolWrite | None,
        world: World,
        arrived: Sequence[ToolWrite],
        conflicted: bool,
    ) -> None:
        lines, self.knows = history.texts, history.knows
        self.names, self.sight, self.new_lines = names, sight, sight.lines or []
        until = sight.modified or sight.time
        self.shells = [call for call in world.activity.shells if call.end > since and call.start < until]
        self.carried = not conflicted and self._only_carried(until)
        began = min((write.turn_began or write.start for write in arrived), default=until)
        self.shells += [call for call in world.activity.shells_elsewhere if began <= call.start < until]
        elsewhere = [call for call in world.activity.shells_elsewhere if call.start < until and self._is_named(call)]
        self.aimed = [c for c in (*elsewhere, *self.shells) if any(shell_effects.aims_at(c.command, n) for n in names)]
        self.foreign, self.others = foreign, world.others
        self.undone = world.others.undid(names, since, sight.time)
        self.may_be_formatted = bool(self.shells) or (world.formats_on_write and last_write is not None)
        self.wholly_the_agents = self._is_the_agents(since, last_write, world.activity.busy)
        changes = ((lines[a:b], self.new_lines[c:d]) for a, b, c, d in layout_diff.pieces(lines, self.new_lines))
        self.formatted = any(
            all(map(layout_diff.bare, pair)) and formatting.is_same(names[0], *pair) for pair in changes
        )
        before, after = (Counter(map(layout_diff.bare_line, text)) for text in (lines, self.new_lines))
        self.still_there = {key for key in before if before[key] == after[key]} | {""}

    @functools.cached_property
    def _is_certain(self) -> bool:
        return not any(shell_effects.casts_doubt(call.command, name) for call in self.shells for name in self.names)

    def _is_named(self, call: Shell) -> bool:
        return any(shell_effects.names(call.command, name) for name in self.names)

    def _only_carried(self, until: float) -> bool:
        """Whether the agent last wrote the file by having git bring it, and ran nothing else that is aimed at it."""
        running = [c for c in self.shells if not self.sight.modified or c.start <= until <= c.end]
        aimed = (shell_effects.only_rewrites(call.command) or self._is_named(call) for call in self.shells)
        return any(shell_effects.carries(call.command) for call in running) and not any(aimed)

    def _is_the_agents(self, since: float, last_write: ToolWrite | None, busy: list[tuple[float, float]]) -> bool:
        sight = self.sight
        if sight.source == "baseline" or any(
            shell_effects.replaces(c.command, n) for c in self.shells for n in self.names
        ):
            return True
        if self.carried:
            return False
        if not sight.modified and not self.new_lines:
            return any(shell_effects.removes(call.command, name) for call in self.shells for name in self.names)
        if not sight.modified:
            return sight.by_agent or any(start <= since and sight.time <= end for start, end in busy)
        if last_write and since < last_write.turn_began - _PROMPT_LAG and sight.modified <= last_write.end:
            return False  # its time is that of a recorded edit, and the user had their chance before that turn
        turn = next((start for start, end in busy if start <= sight.modified <= end), None)
        running = [call.command for call in self.shells if call.start <= sight.modified <= call.end]
        if not sight.by_agent and turn and since < turn and any(map(shell_effects.formats, running)):
            return False  # a formatter gave the file its time, and changes no words
        return sight.by_agent or turn is not None

    def cause(self, old: list[str], new: list[str]) -> Cause:
        came = [line for line in new if line.strip()]
        went = [line for line in old if line.strip()]
        if self._is_foreign(went or ([] if came else old), came or ([] if went else new)):
            return Cause("foreign")
        if self.carried and came and all(map(self.knows, came)):  # each line comes back with its author
            return Cause("foreign")
        if self._is_layout(old, new):
            return Cause("reshaped")
        for call in reversed(self.aimed):
            if any(shell_effects.spells(call.command, name, old, new) for name in self.names):
                return Cause("written", call.authors)
        if self.wholly_the_agents:
            maker = self._maker()
            return Cause("written", maker.authors) if maker and not went else Cause("reshaped")
        if self.others.made(self.names, went, came):
            return Cause("foreign")
        on_foreign = came and went and all(self.foreign[line] < 0 for line in went)
        return Cause("user-on-foreign" if on_foreign else "user", (), self._is_certain)

    def _is_layout(self, old: list[str], new: list[str]) -> bool:
        """Moved lines and changed brackets are an edit, unless there is a sign of a formatter."""
        if formatting.is_same(self.names[0], old, new) or formatting.is_rewrapped(old, new):
            return True
        same_words = layout_diff.bare(old) == layout_diff.bare(new) or all(
            layout_diff.bare_line(line) in self.still_there for line in (*old, *new)
        )
        signs = self.may_be_formatted or self.wholly_the_agents or self.formatted or formatting.are_imports(old + new)
        return same_words and signs

    def _is_foreign(self, went: list[str], came: list[str]) -> bool:
        """Lines such as `}` come and go all over a file and cancel out, so they do not have to be accounted for."""
        if any(gone.issuperset(went) and added.issuperset(came) for gone, added in self.undone):
            return True
        signed = [(line, -1) for line in went] + [(line, 1) for line in came]
        telling = [
            (line, sign) for line, sign in signed if layout_diff.bare_line(line) not in self.still_there
        ] or signed
        return bool(self.foreign) and all(self.foreign[line] * sign > 0 for line, sign in telling)

    def _maker(self) -> Shell | None:
        """The command that was running when the file was last written, if it is one that makes new text."""
        running = (call for call in self.shells if call.start <= self.sight.modified <= call.end)
        return next((call for call in running if not shell_effects.only_rewrites(call.command)), None)
