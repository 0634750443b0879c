#!/usr/bin/env python3
"""Write runs, ratings, changes and labels to a file, for teammates or a collector."""

from _launch import launch

launch(__file__)
