"""The address of a page, with and without what must stay secret."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from lsp_search.common.escape import printable
from lsp_search.common.failures import Failure
from lsp_search.common.links import with_scheme
from lsp_search.common.messages import message
from lsp_search.net.guard import not_a_url
from lsp_search.net.hosts import DEFAULT_PORTS

MAX_LENGTH = 8000
_SECRET_PARAMETER = re.compile(
    r"(?:(?:access|private|auth|id|refresh|x-amz-security)[_-]?)?token=|api[_-]?key=|(?:client_)?secret=|passw(?:or)?d="
    r"|sig=|(?:x-amz-|x-goog-)?(?:signature|credential)=",
    re.IGNORECASE,
)
_GITHUB_FILE = re.compile(r"https://github\.com/([^/]+/[^/]+)/blob/([^?]+)")


class PageAddress(NamedTuple):
    private: str  # with its credentials, for the site alone
    public: str  # for results and providers
    fragment: str
    host: str
    port: int

    @property
    def download(self) -> str:
        """GitHub's view of a file is built by scripts, so the file itself is read."""
        file = _GITHUB_FILE.match(self.private)
        return f"https://raw.githubusercontent.com/{file[1]}/{file[2]}" if file else self.private


def parse_address(url: str) -> PageAddress:
    if len(url) > MAX_LENGTH:
        raise Failure(message("The address is longer than {limit} characters.", limit=f"{MAX_LENGTH:,}"))
    try:
        parts = urlsplit(with_scheme(printable(url.strip())))
        host, port = parts.hostname, parts.port or DEFAULT_PORTS.get(parts.scheme, 0)
    except ValueError:
        raise not_a_url() from None
    if parts.scheme not in DEFAULT_PORTS or not host:
        raise not_a_url()
    private = parts._replace(fragment="")
    public = private._replace(netloc=parts.netloc.rpartition("@")[2], query=_without_secrets(parts.query))
    return PageAddress(private.geturl(), public.geturl(), _without_secrets(parts.fragment), host, port)


def _without_secrets(query: str) -> str:
    return "&".join(pair for pair in query.split("&") if not _SECRET_PARAMETER.match(pair))
