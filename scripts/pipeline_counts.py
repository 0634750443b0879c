#!/usr/bin/env python3
"""Record how many rows survived each stage of a retrospective."""

from _launch import launch

launch(__file__)
