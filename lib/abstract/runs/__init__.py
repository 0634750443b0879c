"""Runs of skills, commands and agents, read from transcripts and judged."""
