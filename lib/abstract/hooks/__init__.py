"""Hook handlers. The user waits for these, so a module here imports only `os` until it has found work to do.

A handler is `handle(event)`. It returns None, or hook output: `systemMessage`, or `decision` and `reason`.
"""
