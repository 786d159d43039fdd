"""The facts about each web source. Its request and parser are in `engines/`, imported when it is asked."""

from collections.abc import Callable

from msgspec import Struct

from lsp_search.common.settings import Settings
from lsp_search.query.question import SafeQuery
from lsp_search.sources.kimi_login import kimi_login
from lsp_search.sources.usefulness import is_about_a_fault, is_about_code, is_about_the_web_platform


class Service(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    base: str | None  # the service's own base URL
    calls: tuple[str, ...] = ()  # paths that an endpoint may already end in, though other calls need the base
    keyed_base: str | None = None  # the base to use with a key, if that is another
    site: str | None = None  # the one site that it searches; None for the whole web
    can_help: Callable[[SafeQuery], bool] = lambda _query: True
    literal: bool = False  # it matches the query's words, so its results show them
    index: str | None = None  # whose index it serves, if another's
    key_field: str | None = None  # in Settings
    needs_key: bool = False
    needs: tuple[str, ...] = ()  # the other fields of Settings that must be set
    login: Callable[[Settings, str], tuple[str, str]] | None = None  # finds a key and URL kept elsewhere
    options: tuple[str, ...] = ()  # the other fields of Settings that change its results
    paid_seconds: float | None = None  # a call made with a key is billed, and has this time limit
    most_results: int | None = None  # None: the count cannot be chosen
    pace: float = 0  # seconds between calls to the service's own endpoint


# fmt: off
_SERVICES = (
    Service(name="duckduckgo", title="DuckDuckGo", base="https://html.duckduckgo.com",
            literal=True, index="bing", pace=1),
    Service(name="bing", title="Bing", base="https://www.bing.com", literal=True, pace=1),
    Service(name="searxng", title="SearXNG", base=None, literal=True),
    Service(name="exa", title="Exa", base="https://mcp.exa.ai", keyed_base="https://api.exa.ai",
            calls=("/search",), key_field="exa_api_key", paid_seconds=20, most_results=50, pace=0.5),
    Service(name="stackexchange", title="Stack Exchange", base="https://api.stackexchange.com/2.3",
            calls=("/search/advanced",), site="stackoverflow.com", can_help=is_about_code,
            key_field="stackexchange_key", most_results=50, pace=0.05),
    Service(name="github", title="GitHub", base="https://api.github.com", calls=("/search/issues",),
            site="github.com", can_help=is_about_a_fault, key_field="github_token", most_results=50),
    Service(name="mdn", title="MDN", base="https://developer.mozilla.org", site="developer.mozilla.org",
            can_help=is_about_the_web_platform),
    Service(name="kimi", title="Kimi", base="https://api.kimi.com/coding/v1", calls=("/search", "/fetch"),
            key_field="kimi_api_key", needs_key=True, options=("kimi_page_crawling",),
            login=kimi_login, paid_seconds=90, most_results=20),
    Service(name="deepseek", title="DeepSeek", base="https://api.deepseek.com",
            key_field="deepseek_api_key", needs_key=True, options=("deepseek_model",), paid_seconds=90),
    Service(name="google", title="Google", base="https://www.googleapis.com",
            key_field="google_api_key", needs_key=True, needs=("google_cx",), options=("google_cx",),
            paid_seconds=15),
    Service(name="brave", title="Brave", base="https://api.search.brave.com",
            key_field="brave_api_key", needs_key=True, paid_seconds=15, most_results=20, pace=1),
)
# fmt: on
SERVICES = {service.name: service for service in _SERVICES}


def services_in_use(settings: Settings) -> list[str]:
    """Those in `sources`, then the fallbacks. These stand in for general engines, so they need one listed."""
    first = [name for name in settings.sources if name in SERVICES]
    fallbacks = settings.fallbacks if any(SERVICES[name].site is None for name in first) else ()
    return [name for name in dict.fromkeys((*first, *fallbacks)) if name in SERVICES]
