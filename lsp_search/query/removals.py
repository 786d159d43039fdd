"""Tells the user what was left out of a query, and why."""

from collections.abc import Iterable

from lsp_search.common.escape import one_line
from lsp_search.common.messages import Message, message
from lsp_search.query.secrets import MASK
from lsp_search.query.spans import Kind, PrivateSpan, merged, replace

_LISTED_OF_A_KIND = 4
_LONGEST_LISTED = 60


class Removals:
    def __init__(self) -> None:
        self._found: dict[Kind, dict[str, None]] = {}

    def add(self, kind: Kind, text: str) -> None:
        self._found.setdefault(kind, {})[one_line(text, _LONGEST_LISTED)] = None

    def add_spans(self, text: str, spans: list[PrivateSpan]) -> None:
        secrets = [span for span in spans if span.kind == "secret"]
        if secrets:
            self.add("secret", MASK)
        for start, end, kind in merged(span for span in spans if span.kind != "secret"):
            inside = [
                PrivateSpan(max(secret.start - start, 0), secret.end - start, "secret")
                for secret in secrets
                if secret.start < end and secret.end > start
            ]
            self.add(kind, replace(text[start:end], inside, lambda _: MASK))

    def messages(self) -> tuple[Message, ...]:
        return tuple(_describe(kind, _listed(found)) for kind, found in self._found.items())


def _listed(found: Iterable[str]) -> str:
    items = list(found)
    return ", ".join(items[:_LISTED_OF_A_KIND] + ["…"] * (len(items) > _LISTED_OF_A_KIND))


def _describe(kind: Kind, items: str) -> Message:
    return {
        "secret": message("passwords, keys or tokens"),
        "connection": message("connection details: {items}", items=items),
        "email": message("e-mail addresses or logins: {items}", items=items),
        "address": message("addresses: {items}", items=items),
        "path": message("paths: {items}", items=items),
        "private word": message("your private words: {items}", items=items),
        "name": message("names that are not known to be public: {items}", items=items),
        "own": message("the message, because your own code wrote it"),
        # A value may be a password that nothing marks as one, so it is never shown.
        "value": message("quoted text and other values"),
    }[kind]
