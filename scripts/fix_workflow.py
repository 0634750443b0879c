#!/usr/bin/env python3
"""Find what went wrong with the skills of one session."""

from _launch import launch

launch(__file__)
