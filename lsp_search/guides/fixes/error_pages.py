"""The web pages that an error points to, by a link or by its code."""

import re

from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.query.locations import is_public_site
from lsp_search.query.question import ParsedError

MAX_LINKS = 2
_BY_CODE = {r"E0\d{3}": "https://doc.rust-lang.org/error_codes/{}.html"}
_STRENGTH = 0.45  # below a passage that quotes the error, which can be read with no network


def addresses_of(error: ParsedError) -> list[str]:
    code = error.code or ""
    return [
        *error.links,
        *(url.format(code) for pattern, url in _BY_CODE.items() if re.fullmatch(pattern, code)),
    ]


def error_pages(error: ParsedError) -> list[Hit]:
    """Only on public sites: an address in a log may be anything, and a result may be fetched."""
    urls = [url for url in addresses_of(error) if url.startswith("https://") and is_public_site(url)]
    return [
        Hit(
            title=url.partition("://")[2],
            url=url,
            package=error.package,
            strength=_STRENGTH,
            provenance=message("The page that the error itself points to"),
        )
        for url in urls[:MAX_LINKS]
    ]
