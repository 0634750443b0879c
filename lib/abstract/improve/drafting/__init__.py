"""Plans for the ranked opportunities.

`drafts.write_all` writes them, `briefing.render` shows one to the model, and `proposals.make` checks its edits.
"""
