#!/usr/bin/env python3
"""Sum up the runs in LEARNINGS.md."""

from _launch import launch

launch(__file__)
