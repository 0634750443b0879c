"""The model's proposals for the user's edits.

`answer` checks them, `closing` writes them to the `learnings_file`, `drafted` shows the diff of the ticked ones,
and `applying` carries them out.
"""
