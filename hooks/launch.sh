#!/bin/sh
# With no Python the hooks are lost, and the next job catches up from the transcripts.
# Any exit code but 0 shows an error or blocks the turn, so hooks.json also ends each command with `exit 0`.
# shellcheck source=scripts/_python.sh
. "${0%/*}/../scripts/_python.sh" #
export ABSTRACT_LAUNCHER=run.sh #
first_python "${0%/*}/main.py" #
exit 0 #
