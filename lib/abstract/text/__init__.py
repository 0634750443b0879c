"""Text that belongs to no one job.

`markdown.parse` gives a file's outline, `shell.steps` splits a command line, `diff` compares and prints lines, and
`words` finds the words that carry meaning.
"""
