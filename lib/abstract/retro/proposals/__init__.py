"""The model's proposals for the user's edits.

`answer` checks them, `closing` writes them to `.context/learnings.md`, and `applying` carries out the ticked ones.
"""
