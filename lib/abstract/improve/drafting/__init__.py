"""Plans for the ranked opportunities.

`drafts.write_all` writes them, `briefing.render` shows one to the model, `proposals.make` checks its edits,
`presenting.render` shows them to the user, and `chosen.find` finds those that the user chose.
"""
