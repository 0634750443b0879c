#!/usr/bin/env python3
"""Estimate the tokens that loading a skill costs."""

from _launch import launch

launch(__file__)
