"""Which skill, command or agent an edit is held against.

`assign` gives each hunk the owner that `choosing` picks: its author, the one that `path_rules` names, or a `stand_in`.
`participants` finds their files.
"""
