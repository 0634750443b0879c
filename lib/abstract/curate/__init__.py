"""Look after the library as a whole: skills that are missing, missed, unused or doubled, and pitfalls outside any.

`intake.catch_up` reads the transcripts, `suggestions.gather` finds the candidates, `drafts` turns one into a preview
for the applier, and `follow_up` says what came of it.
"""
