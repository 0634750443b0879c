#!/usr/bin/env python3
"""Show a worktask as a tree."""

from _launch import launch

launch(__file__)
