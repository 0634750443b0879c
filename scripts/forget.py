#!/usr/bin/env python3
"""Forget a project's data, or everything."""

from _launch import launch

launch(__file__)
