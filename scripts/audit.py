#!/usr/bin/env python3
"""Print a packet of each skill's text and runs for a model to read, or store the lessons that it drew."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
