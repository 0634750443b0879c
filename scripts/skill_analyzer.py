#!/usr/bin/env python3
"""Say whether a skill is large enough to split."""

from _launch import launch

launch(__file__)
