"""Claude Code's transcripts and tool names. No other package knows either.

`session_files.find` lists the sessions and `transcript.read` reads one. `lines` skips what is not needed, `reader`
makes events of the rest, `load_log` follows the skills and agents that load, and
`tools` says what each tool does.
"""
