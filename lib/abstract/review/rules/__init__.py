"""The registry. Rules are charged in this order; links come last, so that rounding never swallows a broken one."""

from abstract.review.rules import (
    content,
    description,
    keys,
    layout,
    library,
    links,
    loading,
    naming,
    safety,
    scripts,
    size,
    substitution,
    wording,
)

GROUPS = {
    "Loading": loading.RULES,
    "Frontmatter keys": keys.RULES,
    "Name": naming.RULES,
    "Description": description.RULES,
    "Instructions": content.RULES,
    "Size": size.RULES,
    "Layout": layout.RULES,
    "Wording": wording.RULES,
    "Substitution": substitution.RULES,
    "Safety": safety.RULES,
    "Scripts": scripts.RULES,
    "Links": links.RULES,
    "Library": library.RULES,
}
RULES = {rule.name: rule for group in GROUPS.values() for rule in group}
LIBRARY_RULES = library.RULES
COMPONENT_RULES = tuple(rule for group in GROUPS.values() if group is not LIBRARY_RULES for rule in group)

# As errors, these mean that it cannot load, or is not listed as its author intended.
BLOCKING = frozenset(
    {
        "unreadable-file",
        "wrong-encoding",
        "misplaced-skill",
        "frontmatter-missing",
        "frontmatter-dropped",
        "description-cut",
        "description-missing",
        "name-missing",
    }
)
