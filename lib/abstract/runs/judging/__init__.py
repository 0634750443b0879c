"""Why a run counts for or against its skill.

`judge.judge` gives a trace its outcome and marks. `broken_commands` and `missing_names` hold a failed call against the
text, `crashes` against a bundled script, and `reactions` weighs what the person said. `shown` words the summaries.
"""
