#!/usr/bin/env python3
"""Say whether a work plan is valid, and whether it is done."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
