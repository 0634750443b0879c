"""The quality loop: review, fix by script, and review again. `loop` is the way in."""
