#!/usr/bin/env python3
"""Add classified edits to the label dataset."""

from _launch import launch

launch(__file__)
