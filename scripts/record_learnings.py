#!/usr/bin/env python3
"""Check a retrospective's answer and write .context/learnings.md."""

from _launch import launch

launch(__file__)
