"""What recurs across a skill's runs, with a module for each signal.

`signals.observe` takes the facts from a run as it is read, `signals.find` turns many runs' facts into evidence, and
`signals.shown_in` says which runs showed a signal. `step_counts.count` says how often each step was followed.
`met_errors.error_in` tells whether one call met an error to learn from.
"""
