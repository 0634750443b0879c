"""The quality loop, and the fixes that a script can make without changing what a skill means."""
