#!/usr/bin/env python3
"""Show a draft that curate_draft checked, and with --yes, write it."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # `python -I` leaves it out

from _launch import launch

launch(__file__)
