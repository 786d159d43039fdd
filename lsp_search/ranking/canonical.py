"""Gives every address of one page the same key, and different pages different keys."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode, urlsplit

from lsp_search.known.sites import SiteAddress, address, official, site_kind

_LANGUAGES = "en|zh|ja|ko|fr|de|es|pt|ru|it|pl|tr|uk|vi|id|nl|cs|sv|ar|fa|he|hu|el|th"
_LOCALE = re.compile(rf"(?:{_LANGUAGES})(?P<region>[-_](?:[a-z]{{2}}|hans|hant|419))?|cn", re.IGNORECASE)
_DEVICE_PREFIX = re.compile(
    r"^(?:m|mobile|amp)\.(?=[^.]+\.)|(?<=\.)m\.(?=wik)|^(?:old|new|np)\.(?=reddit\.com$)"
)
_RENAMED_HOSTS = {
    "docs.microsoft.com": "learn.microsoft.com",
    "vitejs.dev": "vite.dev",
    "golang.org": "go.dev",
}
_INDEX_FILES = {"index.html", "index.htm"}
_TRACKING = re.compile(
    r"(?:utm|mtm|pk|hsa)_\w+|\w*clid|[gw]braid|srsltid|igshid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|trk|spm|"
    r"ref_(?:src|url|type)|referr?er|wt\.mc_id|ocid|ops_request_misc|hl|highlight|amp|redirectedfrom",
    re.IGNORECASE,
)
_POST_KINDS = {"questions": "q", "q": "q", "answers": "a", "a": "a"}


@lru_cache(maxsize=512)  # a search is ranked again as each source arrives
def page_key(url: str) -> str:
    page = address(url)
    if not page.host or not url.lower().startswith(("http:", "https:")):
        return url
    host = _DEVICE_PREFIX.sub("", page.host)
    page = SiteAddress(_RENAMED_HOSTS.get(host, host), page.segments)
    if key := thread_key(page):
        return key
    try:
        parts = urlsplit(url)
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url
    page = without_locale(page)
    segments = list(page.segments)
    if segments and segments[-1] in _INDEX_FILES:
        segments.pop()
    if site_kind(page) == "forge":
        segments[:2] = [name.lower() for name in segments[:2]]
    path = "/".join(segment.replace("/", "%2F") for segment in segments)
    fields = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _is_noise(page, *pair)]
    query = f"?{urlencode(sorted(fields, key=lambda pair: pair[0]), errors='replace')}" if fields else ""
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""  # a single-page app's
    return f"{page.host}{port}/{path}{query}{route}"


def thread_key(page: SiteAddress) -> str | None:
    """The key of a question, answer or issue. Its number names it, whatever follows."""
    match page.segments:
        case (kind, number, *_) if kind in _POST_KINDS and number.isdecimal():
            if site_kind(page) == "stackexchange":
                return f"{page.host}/{_POST_KINDS[kind]}/{number}"
        case (owner, name, "issues" | "pull" | "discussions", number) if page.host == "github.com":
            if number.isdecimal():  # the three share one sequence, and redirect to each other
                return f"github.com/{owner}/{name}/issues/{number}".lower()
        case ("r", _, "comments", thread, *_) if page.host == "reddit.com":
            return f"reddit.com/comments/{thread}"
    return None


def is_translation(url: str) -> bool:
    page = address(url)
    neutral = without_locale(page)
    dropped = {page.host.partition(".")[0], *page.segments} - {
        neutral.host.partition(".")[0],
        *neutral.segments,
    }
    return any(not locale.lower().startswith("en") for locale in dropped)


def without_locale(page: SiteAddress) -> SiteAddress:
    """`/de/` may be anything on an unknown site, so a bare language counts only in documentation."""
    label, _, parent = page.host.partition(".")
    if _LOCALE.fullmatch(label) and official(SiteAddress(parent, page.segments)):
        page = SiteAddress(parent, page.segments)
    is_docs = bool(official(page)) or page.host.startswith("docs.") or page.host.endswith(".readthedocs.io")
    at = int(page.host == "php.net")  # /manual/en/…
    locale = _LOCALE.fullmatch(page.segments[at]) if len(page.segments) > at else None
    if locale and (is_docs or (locale["region"] and not site_kind(page))):
        return SiteAddress(page.host, page.segments[:at] + page.segments[at + 1 :])
    return page


def _is_noise(page: SiteAddress, name: str, value: str) -> bool:
    if name in ("lang", "locale"):
        return bool(_LOCALE.fullmatch(value))
    if name == "ref":  # a branch or an item as often as a referrer
        return bool(re.search(r"\.[a-z]{2,}$", value))
    if name == "source":
        return site_kind(page) == "open-publishing"
    return (name, value) == ("tab", "readme-ov-file") or bool(_TRACKING.fullmatch(name))
