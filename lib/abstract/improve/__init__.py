"""From evidence to a change, and from the change to a verdict.

`ranking` says what to fix, `drafting` writes the plans, `verdicts` says whether they helped, and `learnings` remembers
that. `notices.pending` has what is worth interrupting the user for.
"""
