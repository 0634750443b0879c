"""The one way to change a skill.

`applier.prepare` previews a plan and `applier.apply` carries it out. `undo.revert` takes it back, and `ledger` lists
the changes.
"""
