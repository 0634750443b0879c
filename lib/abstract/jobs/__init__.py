"""One module per job: arguments in, library call, result out.

A job's docstring is its help. It defines `EXAMPLE` (arguments), `add_arguments(parser)` and `run(args)`, which returns
the exit code. `USAGE_EXIT` and `CRASH_EXIT` replace 2 and 3 where a format fixes other codes.
"""
