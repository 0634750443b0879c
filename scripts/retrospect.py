#!/usr/bin/env python3
"""Give each edit of yours to the skill that wrote those lines."""

from _launch import launch

launch(__file__)
