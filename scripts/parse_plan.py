#!/usr/bin/env python3
"""Read an improvement plan and print it as JSON."""

from _launch import launch

launch(__file__)
