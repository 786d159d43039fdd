"""How long work tells the user where it is."""

from collections.abc import Callable

from lsp_search.common.messages import Message

# Called on the event loop with what is happening and the share that is done, from 0 to 1, if known.
Progress = Callable[[Message, float | None], None]


def silent(_what: Message, _done: float | None) -> None:
    """Progress that nobody watches."""
