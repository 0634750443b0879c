#!/usr/bin/env python3
"""Make one change to a work plan."""

from _launch import launch

launch(__file__)
