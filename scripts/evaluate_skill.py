#!/usr/bin/env python3
"""Rate a run of a skill."""

from _launch import launch

launch(__file__)
