"""Which skill, command or agent an edit is held against.

`assign` gives each hunk to its author, or else to the owner that `path_rules` names. `participants` finds their files.
"""
