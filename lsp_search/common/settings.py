"""The one settings model. The editors' schemas and the reference page are generated from it."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from lsp_search import __version__
from lsp_search.common.messages import Locale

SourceName = Literal[
    "installed", "guides", "duckduckgo", "exa", "stackexchange", "github", "mdn",
    "kimi", "deepseek", "google", "brave", "bing", "searxng",
]  # fmt: skip
SOURCE_NAMES: tuple[SourceName, ...] = get_args(SourceName)
LOCAL_SOURCES: tuple[SourceName, ...] = ("installed", "guides")  # each is also its addresses' scheme
DEFAULT_FALLBACKS: tuple[SourceName, ...] = ("bing", "searxng")
DEFAULT_SOURCES = tuple(name for name in SOURCE_NAMES if name not in DEFAULT_FALLBACKS)
EndpointName = Literal[SourceName, "pypi", "python"]
ENDPOINT_NAMES: tuple[str, ...] = get_args(EndpointName)
Rating = Literal["high", "medium", "low", "block"]
MaxResults = Annotated[int, Meta(ge=1, le=50)]
TopN = Annotated[int, Meta(ge=1, le=10)]


def _about(group: str, text: str, *, workspace: bool = False, secret: bool = False) -> Meta:
    """`workspace`: a workspace's own files may set it. `secret`: it belongs in a secret store."""
    extra: dict[str, Any] = {"group": group, "workspace": workspace, "secret": secret}
    return Meta(description=text, extra_json_schema=extra)


def _key(text: str) -> Meta:
    return _about("Keys", text, secret=True)


class Settings(Struct, frozen=True, kw_only=True, rename="camel"):
    sources: Annotated[
        tuple[SourceName, ...],
        _about(
            "Search", "Sources asked in parallel. Their order breaks ties. A listed source is always asked."
        ),
    ] = DEFAULT_SOURCES
    fallbacks: Annotated[
        tuple[SourceName, ...], _about("Search", "Tried in order when no general web engine has delivered.")
    ] = DEFAULT_FALLBACKS
    max_results: Annotated[MaxResults, _about("Search", "Results to show.", workspace=True)] = 8
    context_window: Annotated[
        int, Meta(ge=1, le=100), _about("Search", "How many recently used buffers count.", workspace=True)
    ] = 8
    timeout_ms: Annotated[
        int, Meta(ge=1, le=600_000), _about("Search", "Latest time for a search's reply.", workspace=True)
    ] = 8000
    paid_searches_per_day: Annotated[
        int, Meta(ge=0), _about("Search", "Daily cap on billed calls, for each source that bills by use.")
    ] = 50
    sites: Annotated[
        dict[str, Rating], _about("Search", "Your own rating of a host: high, medium, low or block.")
    ] = {}
    python_environment: Annotated[
        str | None, _about("Search", "Path of the Python environment. By default it is found from the file.")
    ] = None
    model: Annotated[
        str, _about("Search", "The model that ranks by meaning: auto, off, a hub name or an ONNX folder.")
    ] = "auto"
    locale: Annotated[
        Locale | None, _about("Search", "Language of messages and documents. By default the editor's.")
    ] = None

    download_guides: Annotated[
        bool, _about("Guides", "Download the manuals of public dependencies when a command needs them.")
    ] = True
    guides: Annotated[
        dict[str, str], _about("Guides", "A package's name, and the folder or archive that holds its manual.")
    ] = {}

    fetch_content: Annotated[bool, _about("Pages", "Also read the pages of the first results.")] = False
    fetch_count: Annotated[int, Meta(ge=1, le=5), _about("Pages", "How many pages fetchContent reads.")] = 3
    top_n: Annotated[TopN, _about("Pages", "How many pages a summary draws on.", workspace=True)] = 3
    fetch_provider: Annotated[
        Literal["direct", "kimi", "exa", "off"],
        _about("Pages", "Who fetches pages. Kimi and Exa see each address; off fetches none."),
    ] = "direct"

    offline: Annotated[bool, _about("Privacy", "Nothing leaves the machine.")] = False
    private_words: Annotated[tuple[str, ...], _about("Privacy", "Words that are never sent.")] = ()
    allow_hosts: Annotated[
        tuple[str, ...], _about("Privacy", "Private hosts that may be fetched, such as an intranet wiki.")
    ] = ()

    endpoints: Annotated[
        dict[EndpointName, str],
        _about("Network", "Base URL of a service: a mirror, a gateway or your SearXNG."),
    ] = {}
    proxy: Annotated[str | None, _about("Network", "HTTP or SOCKS proxy URL. By default the system's.")] = (
        None
    )
    ca_file: Annotated[
        str | None, _about("Network", "PEM file of certificates to trust beside the system's.")
    ] = None
    user_agent: Annotated[str, _about("Network", "The User-Agent header.")] = f"lsp-search/{__version__}"

    exa_api_key: Annotated[str | None, _key("Exa key. Exa also works without one.")] = None
    deepseek_api_key: Annotated[str | None, _key("DeepSeek key.")] = None
    google_api_key: Annotated[str | None, _key("Google Custom Search key.")] = None
    brave_api_key: Annotated[str | None, _key("Brave Search key.")] = None
    kimi_api_key: Annotated[str | None, _key("Kimi Coding key.")] = None
    github_token: Annotated[str | None, _key("GitHub token, for a higher quota.")] = None
    stackexchange_key: Annotated[str | None, _key("Stack Exchange key, for a higher quota.")] = None
    google_cx: Annotated[str | None, _about("Services", "Google Custom Search engine id.")] = None
    kimi_page_crawling: Annotated[
        bool, _about("Services", "Have Kimi return the text of each result's page. It is slow.")
    ] = False
    deepseek_model: Annotated[str, _about("Services", "The DeepSeek model that searches.")] = "deepseek-flash"

    # Not a setting: true when the user wrote `sources`, even if the list equals the default.
    sources_listed: bool = False

    def secrets(self) -> list[str]:
        """The configured keys, for masking."""
        return [value for name in _SECRET_FIELDS if (value := getattr(self, name))]


_SECRET_FIELDS = [
    name
    for name, annotation in Settings.__annotations__.items()
    if any((meta.extra_json_schema or {}).get("secret") for meta in getattr(annotation, "__metadata__", ()))
]
