"""What the store keeps of runs: `history.load` and `history.save`, with texts, ratings and answers beside them.

`forget.erase` deletes a project's rows.
"""
