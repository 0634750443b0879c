#!/usr/bin/env python3
"""Write the health of your skills as one HTML page."""

from _launch import launch

launch(__file__)
