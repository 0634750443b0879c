"""Who wrote each line of a file: a run, git, a formatter or the user.

`placing` gathers the agent's `activity` from every folder that is or was the project. `detection` finds the user's
hunks: it has `who_changed` go through that activity, the `snapshots` and the commits, and decide who made each change.
"""
