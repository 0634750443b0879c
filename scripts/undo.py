#!/usr/bin/env python3
"""List the changes made to skills, or undo one."""

from _launch import launch

launch(__file__)
