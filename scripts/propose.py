#!/usr/bin/env python3
"""Check edits against their evidence, and show the proposal."""

from _launch import launch

launch(__file__)
