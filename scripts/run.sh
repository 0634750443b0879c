#!/bin/sh
# `sh run.sh review.py ARGUMENTS` runs that script with the first Python that is 3.9 or later.
scripts=$(dirname "$0") #
# shellcheck source=scripts/_python.sh
. "$scripts/_python.sh" #
case $1 in "" | *[!a-z_.]*) job= ;; *) job=$scripts/${1%.py}.py ;; esac #
if [ ! -f "$job" ]; then #
  echo "abstract: there is no script called '$1'. Give the name of one in $scripts." >&2 #
  exit 2 #
fi #
if ! first_python -c 'import sys; sys.exit(sys.version_info < (3, 9))' </dev/null >/dev/null; then #
  echo "abstract: no Python 3.9 or later was found as python3, python or py. Install one, or set ABSTRACT_PYTHON to its path." >&2 #
  exit 2 #
fi #
shift #
ABSTRACT_LAUNCHER=run.sh ABSTRACT_STARTED_AS=$0 exec "$python" "$job" "$@" #
