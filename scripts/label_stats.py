#!/usr/bin/env python3
"""Count the labels by target and category."""

from _launch import launch

launch(__file__)
