#!/usr/bin/env python3
"""Apply the proposals that you chose, each as a change of its own, and record those that you declined."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
