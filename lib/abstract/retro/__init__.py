"""The retrospective: what the user changed after delivery, and whose lines those were.

`pipeline.run` finds the edits with `authorship`, and gives them to `owners`. `proposals` acts on them. The hooks call
`capture.after_hook`, and the ranking calls `new_edits.find` and then `stored_edits.evidence`.
"""
