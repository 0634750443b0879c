#!/usr/bin/env python3
"""Run a job that can write, in the form in which it only shows what it would do."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
