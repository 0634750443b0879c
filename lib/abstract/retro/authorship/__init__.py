"""Who wrote each line of a file: a run, git, a formatter or the user.

`detection` finds the user's hunks. It has `who_changed` go through the agent's `activity`, the `snapshots` and the
commits, and decide who made each change.
"""
