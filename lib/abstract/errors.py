"""Failures that the user can fix. Anything else is a bug."""

from __future__ import annotations


class AbstractError(Exception):
    """Bad usage or input: what is wrong and, where there is one, the cure."""

    exit_code = 2

    def __init__(self, problem: str, cure: str = "") -> None:
        super().__init__(f"{problem.rstrip('.')}. {cure}" if cure else problem)
        self.problem = problem
        self.cure = cure


class Refused(AbstractError):
    """The input was understood, and acting on it would do harm."""

    exit_code = 1


class UnreadableFile(AbstractError):
    """`cause` is missing, folder, denied, too-large, binary, encoding or syntax."""

    def __init__(self, cause: str, problem: str, cure: str, line: int = 1) -> None:
        super().__init__(problem, cure)
        self.cause = cause
        self.line = line
