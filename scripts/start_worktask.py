#!/usr/bin/env python3
"""Find a worktask's plan, or gather the context for writing one."""

from _launch import launch

launch(__file__)
