"""Runs of skills, commands and agents: found in sessions, judged and stored.

`catch_up.catch_up` brings the store up to date: `split` cuts each session into runs, and `judging` marks them.
`stored.history.load` reads them back, and `faults.find` turns their marks into evidence.
"""
