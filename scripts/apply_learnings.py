#!/usr/bin/env python3
"""Apply a ticked proposal of .context/learnings.md."""

from _launch import launch

launch(__file__)
