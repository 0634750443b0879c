#!/usr/bin/env python3
"""Rank what is wrong with your skills, and draft a plan for each."""

from _launch import launch

launch(__file__)
