#!/usr/bin/env python3
"""List doubtful corrections, or store the answers."""

from _launch import launch

launch(__file__)
