#!/usr/bin/env python3
"""Run a skill's eval cases on its text before and after a plan."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
