"""The rules whose findings a script may fix. Apart from the fixes, so that a review can ask without loading them."""

FRONTMATTER = ("invalid-yaml", "frontmatter-dropped", "frontmatter-missing", "description-cut")
HEADINGS = ("heading-skip",)
SLASHES = ("backslash-path",)
LENGTH = ("long-body", "no-references")
CONTENTS = ("missing-contents",)

RULES = (*FRONTMATTER, *HEADINGS, *SLASHES, *LENGTH, *CONTENTS)
