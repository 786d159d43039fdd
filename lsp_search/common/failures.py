"""The failures that a user is told about."""

from lsp_search.common.messages import Message, message


class Failure(Exception):
    """A command that was refused or could not be done. The message names the cause."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


class UsageError(Failure):
    """A wrong argument."""


def internal_error(error: Exception) -> Message:
    """The error's own text may hold anything, so only the log has it."""
    return message("Internal error ({kind}). See the log.", kind=type(error).__name__)
