#!/usr/bin/env python3
"""List the files that the user changed after delivery."""

from _launch import launch

launch(__file__)
