"""Scrubs what the user typed. The words are theirs; secrets, paths and addresses are not sent."""

import re
from collections.abc import Iterable, Iterator

from lsp_search.common.escape import one_line
from lsp_search.common.settings import Settings
from lsp_search.known.technologies import technology
from lsp_search.query import lexicon
from lsp_search.query.locations import find_locations, is_inner_host, is_public_site
from lsp_search.query.outgoing import find_private, plain
from lsp_search.query.private_words import find_private_words
from lsp_search.query.removals import Removals
from lsp_search.query.secrets import MASK, find_secrets
from lsp_search.query.spans import HOLE, PrivateSpan, merged, replace

_SCHEME = re.compile(r"([a-z]+)[\w+]*://")
_URL_EXTRAS = re.compile(r"\?.*|#.*=.*")
_ORDINARY_SETTING = re.compile(
    r"""\w+=["']?(?:None|null|true|false|request\.\w+|self\.\w+)\W*""", re.IGNORECASE
)
# A hole takes with it the operator, quotes or brackets that held nothing else.
_EMPTIED = re.compile(
    rf"""(?:(?<!\S)(?:-|-?[a-z]+:)|=)?(?:(["'`]) ?{HOLE} ?\1|[(<\[]{HOLE}[)>\]]|{HOLE})[:,;]?"""
)


def scrub_typed(text: str, settings: Settings, removals: Removals, more: Iterable[PrivateSpan] = ()) -> str:
    """`more` are spans to remove as well, in a text that is `plain` and on one line."""
    text = one_line(text)
    spans = [*_private_spans(plain(text), settings), *more]
    while spans:
        text = plain(text)
        removals.add_spans(text, spans)
        holed = re.sub(f"{HOLE}(?: ?{HOLE})+", HOLE, replace(text, spans, lambda _: HOLE))
        text = one_line(_EMPTIED.sub(" ", holed))
        # Closing a gap can join the halves of a private phrase.
        spans = list(find_private_words(plain(text), settings.private_words))
        if not any(character.isalnum() for character in text):
            return ""
    return text


def repeatable(scrubbed: str, settings: Settings) -> str:
    """Text that gives the same when it is scrubbed again: a word that took a secret's place is not one."""
    spans = [span._replace(end=span.start) for span in find_secrets(scrubbed, settings)]
    return replace(scrubbed, spans, lambda _: f"{MASK} ") or MASK


def _private_spans(text: str, settings: Settings) -> Iterator[PrivateSpan]:
    yield from (PrivateSpan(*found.span(), "secret") for found in re.finditer(MASK, text))
    yield from find_private(text, settings)
    for span in merged(find_locations(text)):
        found = text[span.start : span.end]
        if span.kind == "address" and _is_meant(found, text[: span.start]):
            if extras := _URL_EXTRAS.search(found):
                yield PrivateSpan(span.start + extras.start(), span.end, "value")
        elif span.kind == "connection" and (scheme := _SCHEME.match(found)) and technology(scheme[1]):
            yield span._replace(start=span.start + scheme.end(1))  # which database it is helps the search
        elif not _is_everyones(found):
            yield span


def _is_meant(place: str, before: str) -> bool:
    """A public site, a `site:` filter, or a domain that names a product (`fly.io`)."""
    host = re.sub(r"^https?://", "", place).partition("/")[0]
    if is_inner_host(host) or re.search("[@:]", host):
        return False
    return is_public_site(place) or before.endswith("site:") or (place == host and host.count(".") == 1)


def _is_everyones(found: str) -> bool:
    place = re.sub(r"^https?://|:\d+/?$", "", found)
    is_switch = re.fullmatch(r"/(?:[A-Za-z]{1,2}\d?|[A-Z]{3,14})", found)  # /MT, /NODEFAULTLIB
    places = lexicon.group("places")
    return bool(
        place in places or place.rstrip("./") in places or is_switch or _ORDINARY_SETTING.fullmatch(found)
    )
