#!/usr/bin/env python3
"""Check a draft for one of curate's candidates, and show its diff."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
