"""Skills, commands and agents on disk.

`discovery.installed` finds them, `frontmatter.parse` reads a header, `commands` finds the commands that a text gives,
and `substitution` knows what the host fills in.
"""
