#!/usr/bin/env python3
"""List the runs of skills, commands and agents."""

from _launch import launch

launch(__file__)
