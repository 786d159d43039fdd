"""The web pages that an error points to, by a link or by its code."""

import re

from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.query.locations import is_public_site
from lsp_search.query.question import ParsedError

MAX_LINKS = 2
_BY_CODE = {r"E0\d{3}": "https://doc.rust-lang.org/error_codes/{}.html"}
_STRENGTH = 0.45  # below a passage that quotes the error, which can be read with no network


def error_pages(error: ParsedError) -> list[Hit]:
    """Only on public sites: an address in a log may be anything, and a result may be fetched."""
    code = error.code or ""
    urls = [
        *error.links,
        *(url.format(code) for pattern, url in _BY_CODE.items() if re.fullmatch(pattern, code)),
    ]
    return [
        Hit(
            title=url.partition("://")[2],
            url=url,
            package=error.package,
            strength=_STRENGTH,
            provenance=message("The page that the error itself points to"),
        )
        for url in [url for url in urls if url.startswith("https://") and is_public_site(url)][:MAX_LINKS]
    ]
