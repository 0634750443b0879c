#!/usr/bin/env python3
"""Check the installation, and say what is stored where."""

from _launch import launch

launch(__file__)
