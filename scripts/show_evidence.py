#!/usr/bin/env python3
"""Show the evidence behind a draft plan."""

from _launch import launch

launch(__file__)
