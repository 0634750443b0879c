"""What past changes taught, in the files under `<config>/skills/` that other tools share.

`recording` writes the memory and the tracker, and `file_writer.write` writes LEARNINGS.md. `metacognition` and `tuning`
look at the improver itself.
"""
