"""Failures that are shown to the author. Each message says, in Chinese, what happened and what to do next."""


class ChaiwenError(Exception):
    """Work was left undone."""

    exit_status = 1


class InputError(ChaiwenError):
    """The command or its input cannot be used."""

    exit_status = 2


class Halt(ChaiwenError):
    """No job can be answered until the author acts. The run stops, and no job is marked as failed."""
