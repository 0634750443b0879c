"""The list of jobs in `abstract --help`: what people run comes first, and what only agents call comes last."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping

_WIDTH, _INDENT = 100, 20
_FOR_PEOPLE = {
    "Start here": "improve_skills report review curate verdicts undo doctor",
    "Change a skill": "fix_workflow apply_plan verify_plan quality_loop export_evals reapply",
    "Look at runs and sizes": "runs evaluate_skill aggregate_logs metacognitive skill_analyzer token_estimator",
    "Share or forget data": "export_data import_data forget",
}
_FOR_AGENTS = {
    "improving": "audit corrections show_evidence propose apply_proposals parse_plan",
    "retrospective": "retrospect record_learnings preview_learnings apply_learnings build_context_set"
    " detect_user_changes map_and_filter append_labels label_stats pipeline_counts",
    "previewing": "preview",
    "curating": "curate_draft curate_apply",
    "worktask": "start_worktask create_plan check_plan update_plan show_worktask record_acceptance",
}
UNGROUPED = "Other jobs"


def text(summaries: Mapping[str, str]) -> str:
    """`summaries` has a line about each job, by its name."""
    grouped = " ".join([*_FOR_PEOPLE.values(), *_FOR_AGENTS.values()]).split()
    groups = {**_FOR_PEOPLE, UNGROUPED: " ".join(name for name in summaries if name not in grouped)}
    parts = ["usage: abstract JOB [arguments]"]
    for title, names in groups.items():
        if rows := [_row(_typed([name]), summaries[name]) for name in names.split() if name in summaries]:
            parts.append("\n".join([f"{title}:", *rows]))
    steps = [_row(f"({flow})", _typed(filter(summaries.get, names.split()))) for flow, names in _FOR_AGENTS.items()]
    parts.append("\n".join(["Steps that the plugin's commands and agents call for you:", *steps]))
    parts.append("`abstract JOB --help` explains one job. For example:\n  abstract improve-skills --days 0")
    return "\n\n".join(parts)


def _typed(names: Iterable[str]) -> str:
    return ", ".join(name.replace("_", "-") for name in names)


def _row(label: str, about: str) -> str:
    first = f"  {label} ".ljust(_INDENT)
    return textwrap.fill(about, _WIDTH, initial_indent=first, subsequent_indent=" " * _INDENT, break_on_hyphens=False)
