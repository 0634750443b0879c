#!/usr/bin/env python3
"""Record the stakeholder's review of finished work."""

from _launch import launch

launch(__file__)
