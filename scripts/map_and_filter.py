#!/usr/bin/env python3
"""Give each changed path to its owner."""

from _launch import launch

launch(__file__)
