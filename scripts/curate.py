#!/usr/bin/env python3
"""Find the skills that are missing, missed, unused or doubled, and the errors that recur outside any skill."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
