# shellcheck shell=sh
# How prompts and hooks find Python. Here and in the two launchers, each line ends in a comment and none is blank,
# so that a copy saved with CRLF endings still runs.
#
# Run each Python in turn with these arguments until one succeeds, and leave its name in $python.
# A name is not enough: `python3` may be too old, or on Windows a stub that only opens the Store.
first_python() { #
  for python in ${ABSTRACT_PYTHON:+"$ABSTRACT_PYTHON"} python3 python py python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9; do #
    "$python" -I -S -X utf8 "$@" 2>/dev/null && return #
  done #
  return 1 #
} #
