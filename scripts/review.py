#!/usr/bin/env python3
"""Review skills, agents and commands, and score them."""

from _launch import launch

launch(__file__)
