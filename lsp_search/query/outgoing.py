"""The one check for secrets and `privateWords` that everything passes before it leaves the machine."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote_plus

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.query.private_words import find_private_words
from lsp_search.query.secrets import find_secrets
from lsp_search.query.spans import PrivateSpan

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_COMMIT = re.compile(r"(?:(?<=/blob/)|(?<=/tree/)|(?<=/commit/)|(?<=/raw/))[0-9a-f]{40}\b")
_DECODINGS = 3  # an address inside an address is encoded twice


def plain(text: str) -> str:
    """Without the full-width forms and invisible characters that would hide something from a pattern."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def find_private(text: str, settings: Settings) -> Iterator[PrivateSpan]:
    """The secrets and private words of a text that has been through `plain`."""
    yield from find_secrets(text, settings)
    yield from find_private_words(text, settings.private_words)


def why_private(text: str, settings: Settings) -> Message | None:
    """Why a URL, a package's name or any other text must not be sent as it is. None if it may be."""
    for _ in range(_DECODINGS):
        for span in find_private(_COMMIT.sub("", plain(text)), settings):
            if span.kind == "secret":
                return message("it holds a password, a key or a token")
            return message("it holds one of your privateWords")
        text, encoded = unquote_plus(text), text
        if text == encoded:
            break
    return None
