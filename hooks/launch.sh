#!/bin/sh
# Always exits 0, since any other code shows an error or blocks the turn. With no Python the hooks are lost,
# and the next job catches up from the transcripts. On Windows `python3` may be a stub that fails.
for python in python3 python; do
  "$python" -I -S "${0%/*}/main.py" 2>/dev/null && break
done
exit 0
