#!/usr/bin/env python3
"""Restore kept changes that a plugin update discarded."""

from _launch import launch

launch(__file__)
