"""The command that is running, for the results to say how to repeat them."""

from contextvars import ContextVar

COMMAND: ContextVar[str | None] = ContextVar("command", default=None)
