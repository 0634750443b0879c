"""The retrospective: what the user changed after delivery, and whose lines those were.

`pipeline.run` finds the edits with `authorship`, gives them to `owners` and keeps them in `records`. `proposals` acts
on them. The hooks call `capture.after_hook`, and the ranking calls `new_edits.find` and then `stored_edits.evidence`.
"""
