#!/usr/bin/env python3
"""Add teammates' bundles to the store."""

from _launch import launch

launch(__file__)
