#!/usr/bin/env python3
"""List the ticked proposals, or show the exact diff of the edits that are drafted for them."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
