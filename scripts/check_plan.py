#!/usr/bin/env python3
"""Say whether a work plan is valid, and whether it is done."""

from _launch import launch

launch(__file__)
