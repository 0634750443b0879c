#!/usr/bin/env python3
"""Run a skill's eval cases on its text before and after a plan."""

from _launch import launch

launch(__file__)
