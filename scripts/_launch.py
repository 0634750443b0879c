"""Run the job that a script is named after, with the library that ships beside it."""

import gc
import os
import sys


def launch(script: str) -> None:
    if sys.version_info < (3, 9):  # noqa: UP036  (the library cannot even be imported there)
        sys.stderr.write("abstract: this is Python " + sys.version.split()[0] + ". Run it with 3.9 or later.\n")
        sys.exit(2)
    folder, name = os.path.split(os.path.realpath(script))
    sys.path[:] = [os.path.join(os.path.dirname(folder), "lib"), *(each for each in sys.path if each != folder)]
    from abstract.cli import restart_in_utf8, run_job

    restart_in_utf8(script)
    code = run_job(name[: -len(".py")], sys.argv[1:])
    gc.freeze()  # spares the collector's passes at exit
    sys.exit(code)
