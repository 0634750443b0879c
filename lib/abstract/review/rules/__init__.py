"""The registry. Rules are charged in this order; links come last, so that rounding never swallows a broken one."""

from abstract.review.rules import (
    callees,
    content,
    description,
    flags,
    keys,
    layout,
    library,
    links,
    loading,
    naming,
    project,
    reach,
    safety,
    scripts,
    size,
    substitution,
    tools,
    wording,
)

GROUPS = {
    "Loading": loading.RULES,
    "Frontmatter keys": keys.RULES,
    "Reach": reach.RULES,
    "Tools": tools.RULES,
    "Name": naming.RULES,
    "Description": description.RULES,
    "Instructions": content.RULES,
    "Size": size.RULES,
    "Layout": layout.RULES,
    "Wording": wording.RULES,
    "Substitution": substitution.RULES,
    "Safety": safety.RULES,
    "Scripts": scripts.RULES,
    "References": (*callees.RULES, *project.RULES, *flags.RULES),
    "Links": links.RULES,
    "Library": library.RULES,
}
RULES = {rule.name: rule for group in GROUPS.values() for rule in group}
LIBRARY_RULES = library.RULES
COMPONENT_RULES = tuple(rule for group in GROUPS.values() if group is not LIBRARY_RULES for rule in group)

# These say nothing of a file that another host loads.
CLAUDE_CODE_ONLY = frozenset(rule.name for rule in (*reach.RULES, *tools.RULES, *callees.RULES))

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
        "unreachable",
        "unknown-tool",
        "ungranted-shell",
    }
)
