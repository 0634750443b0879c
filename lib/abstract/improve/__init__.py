"""Deciding what to improve, and whether it helped."""
