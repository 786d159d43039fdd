"""The facts about each web source. Its request and parser are in `engines/`, imported when it is asked."""

from msgspec import Struct


class Source(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    base: str | None  # the service's own base URL
    calls: tuple[str, ...] = ()  # paths that an endpoint may already end in, though other calls need the base
    general: bool = True  # it searches the whole web
    literal: bool = False  # it matches the query's words, so its results show them
    index: str | None = None  # whose index it serves, if another's
    key_field: str | None = None  # in Settings
    needs_key: bool = False
    options: tuple[str, ...] = ()  # the other fields of Settings that change its results
    paid_seconds: float | None = None  # a call made with a key is billed, and has this time limit
    most_results: int | None = None  # None: the count cannot be chosen
    pace: float = 0  # seconds between calls to the service's own endpoint


# fmt: off
_SOURCES = (
    Source(name="duckduckgo", title="DuckDuckGo", base="https://html.duckduckgo.com",
           literal=True, index="bing", pace=1),
    Source(name="bing", title="Bing", base="https://www.bing.com", literal=True, pace=1),
    Source(name="searxng", title="SearXNG", base=None, literal=True),
    Source(name="exa", title="Exa", base="https://mcp.exa.ai", calls=("/search",),
           key_field="exa_api_key", paid_seconds=20, most_results=50, pace=0.5),
    Source(name="stackexchange", title="Stack Exchange", base="https://api.stackexchange.com/2.3",
           calls=("/search/advanced",), general=False, key_field="stackexchange_key",
           most_results=50, pace=0.05),
    Source(name="github", title="GitHub", base="https://api.github.com", calls=("/search/issues",),
           general=False, key_field="github_token", most_results=50),
    Source(name="mdn", title="MDN", base="https://developer.mozilla.org", general=False),
    Source(name="kimi", title="Kimi", base="https://api.kimi.com/coding/v1", calls=("/search", "/fetch"),
           key_field="kimi_api_key", needs_key=True, options=("kimi_page_crawling",),
           paid_seconds=90, most_results=20),
    Source(name="deepseek", title="DeepSeek", base="https://api.deepseek.com",
           key_field="deepseek_api_key", needs_key=True, options=("deepseek_model",), paid_seconds=90),
    Source(name="google", title="Google", base="https://www.googleapis.com",
           key_field="google_api_key", needs_key=True, options=("google_cx",), paid_seconds=15),
    Source(name="brave", title="Brave", base="https://api.search.brave.com",
           key_field="brave_api_key", needs_key=True, paid_seconds=15, most_results=20, pace=1),
)
# fmt: on
SOURCES = {source.name: source for source in _SOURCES}
EXA_REST_BASE = "https://api.exa.ai"
