"""The programs that run skills. Each sub-package turns one host's files into a `session.Session`.

`hosts.registry.find` lists the sessions on disk, and `hosts.registry.read` reads one.
"""
