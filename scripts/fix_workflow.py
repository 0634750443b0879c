#!/usr/bin/env python3
"""Find what went wrong with the skills of one session."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
