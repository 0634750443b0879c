#!/usr/bin/env python3
"""Show which kinds of change work, and propose settings for the improver."""

from _launch import launch

launch(__file__)
