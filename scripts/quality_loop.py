#!/usr/bin/env python3
"""Raise a skill's review score with fixes that keep its meaning."""

from _launch import launch

launch(__file__)
