#!/usr/bin/env python3
"""List what took part in this project's work."""

from _launch import launch

launch(__file__)
