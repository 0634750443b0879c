#!/usr/bin/env python3
"""Turn a skill's real runs into eval cases."""

from _launch import launch

launch(__file__)
