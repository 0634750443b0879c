#!/usr/bin/env python3
"""Write an issue's work plan from its context file and a draft."""

from _launch import launch

launch(__file__)
