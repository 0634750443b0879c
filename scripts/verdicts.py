#!/usr/bin/env python3
"""Show whether each change to a skill helped."""

from _launch import launch

launch(__file__)
