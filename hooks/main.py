"""Hand the event on stdin to the library. It runs without `site`, which halves Python's start-up."""

import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036  (the event is still unread, for the next Python)
    sys.exit(1)

sys.path.insert(0, os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "lib"))

from abstract.hooks.dispatch import main

main()
