"""Codex CLI's sessions. docs/codex.md says what is read from them.

`session_files.find` lists them, and `transcript.read` reads one.
"""
