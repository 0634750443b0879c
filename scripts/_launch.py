"""Run the job that a script is named after, with the library that ships beside it."""

import gc
import os
import sys


def launch(script: str) -> None:
    folder, name = os.path.split(os.path.realpath(script))
    sys.path[0] = os.path.join(os.path.dirname(folder), "lib")
    from abstract.cli import run_job

    code = run_job(name[: -len(".py")], sys.argv[1:])
    gc.freeze()  # spares the collector's passes at exit
    sys.exit(code)
