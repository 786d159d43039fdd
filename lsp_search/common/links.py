"""Which link targets may stand in a document, and in what form."""

import re
from urllib.parse import urljoin, urlsplit

from lsp_search.common import settings
from lsp_search.common.escape import link_target

WEB = ("http://", "https://")
_NEEDS_QUOTING = re.compile(r"[^\w%/:?#@!$&'+,;=*~.-]", re.ASCII)
_PLAIN_PATH = re.compile(r"(?!//)(?!.*\./)[\w/#-][\w/#.%=&?-]*", re.ASCII)
_CREDENTIALS = re.compile(r"^[^/?#]*@")
_SCHEME = re.compile(r"https?://(?=[^/])|(?!https?:)[a-z][\w+.-]*:", re.IGNORECASE)
_BARE_ADDRESS = re.compile(
    r"(?://)?(?:(?P<local>localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\])|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)


def with_scheme(address: str) -> str:
    """What a browser makes of an address typed without one. Any other text is left as it is."""
    bare = _BARE_ADDRESS.match(address)
    return f"{'http' if bare['local'] else 'https'}://{address.removeprefix('//')}" if bare else address


def site_of(url: str) -> str | None:
    """The host of a web page. Docs on this machine have none."""
    parts = urlsplit(url)
    return (parts.hostname or "").removeprefix("www.") if parts.scheme in ("http", "https") else None


def schemes_for(base_url: str | None) -> tuple[str, ...]:
    """How the links of a document may begin. One from the web may not link to a local source."""
    if base_url and base_url.lower().startswith(WEB):
        return WEB
    return (*WEB, *(f"{name}:" for name in settings.LOCAL_SOURCES))


class Links:
    """Resolves the links of one document."""

    def __init__(self, base_url: str | None) -> None:
        self._base = (base_url or "").partition("#")[0]
        self._from_web = self._base.startswith(WEB)
        self._schemes = schemes_for(base_url)
        if self._from_web:
            parts = urlsplit(self._base)
            self._origin = f"{parts.scheme}://{parts.netloc}"
            self._folder = self._origin + parts.path.rpartition("/")[0] + "/"

    def resolve(self, href: str) -> str | None:
        """The absolute target, ready to stand between a link's brackets, or None if it is not allowed."""
        url = self._absolute(href.strip())
        scheme = _SCHEME.match(url)
        if not scheme or scheme[0].lower() not in self._schemes:
            return None
        rest = url[scheme.end() :]
        if "@" in rest and scheme[0].endswith("/"):
            rest = _CREDENTIALS.sub("", rest)
        url = scheme[0].lower() + rest
        return link_target(url) if _NEEDS_QUOTING.search(url) else url

    def _absolute(self, href: str) -> str:
        # A page has hundreds of links, and `urljoin` on each would cost more than parsing the page.
        if href.startswith(WEB):
            return href
        if self._from_web and _PLAIN_PATH.fullmatch(href):
            return {"#": self._base, "/": self._origin}.get(href[0], self._folder) + href
        try:
            return urljoin(self._base, href)
        except ValueError:
            return ""
