#!/usr/bin/env python3
"""Preview or apply an improvement plan."""

from _launch import launch

launch(__file__)
