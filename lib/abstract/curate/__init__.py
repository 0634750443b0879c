"""Look after the whole library: skills that are lacking, missed, unused or overlapping, and pitfalls outside any.

`intake.catch_up` reads the transcripts, `suggestions.gather` finds and ranks the candidates, `drafts` turns one into a
preview for the applier, and `follow_up` says what came of it.
"""
