"""Make Claude Code skills, agents and commands better from evidence."""

__version__ = "0.1.0"
