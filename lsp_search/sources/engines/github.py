"""GitHub's issue search."""

import re
import time
from functools import partial
from typing import Literal

from msgspec import Struct, structs

from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.access import Access
from lsp_search.sources.contract import Ask, Batch, Refusal, Rest, Step
from lsp_search.sources.phrasing import as_text, fit, for_site
from lsp_search.sources.refusals import limit_reached, number, rate_limited, require_success
from lsp_search.sources.replies import error_text, hit, json_of, prose, records, web_hits

_SETTING = "githubToken"
_SCOPE = re.compile(r"repo:[\w.-]+/[\w.-]+|org:[\w-]+")


class _Reactions(Struct):
    total_count: int = 0


class _Match(Struct):
    fragment: str | None = None
    property: str | None = None


class _Issue(Struct):
    html_url: str
    title: str
    body: str | None = None
    state: Literal["open", "closed"] | None = None
    created_at: str | None = None
    reactions: _Reactions | None = None
    text_matches: list[_Match] | None = None


def request(ask: Ask) -> Request:
    return _search(ask, ask.query.tracker)


def parse(response: Response, ask: Ask) -> Batch:
    if response.status == 422 and ask.query.tracker:  # the repository has moved or gone
        return Batch(then=Step(_search(ask, None), partial(_parse_issues, access=ask.access)))
    return _parse_issues(response, ask.access)


def read(path: str, params: dict[str, str | int], access: Access) -> Step[bytes]:
    def body(response: Response) -> bytes:
        if response.status in (404, 410):
            reason = message("That issue is gone or private. A private one needs githubToken.")
            raise Refusal("error", reason)
        _require_success(response, access)
        return response.body

    return Step(_get(access, path, params, "application/vnd.github+json"), body, "read")


def pause(response: Response) -> Rest | None:
    reset = number(response.headers.get("x-ratelimit-reset", ""))
    if response.headers.get("x-ratelimit-remaining") == "0" and reset:
        return Rest(reset - time.time(), limit_reached())
    return None


def _search(ask: Ask, tracker: str | None) -> Request:
    query = ask.query
    tokens = for_site(re.sub(r"[()]", " ", query.words))
    typed = [] if query.is_error else [token for token in tokens if _SCOPE.fullmatch(token)]
    scope = typed or ([f"repo:{tracker}"] if tracker else [])
    # Every word must match, and issues seldom name their language or, on its own tracker, their library.
    library = (
        [] if scope else [name for name in query.libraries[:1] if name.lower() not in query.words.lower()]
    )
    qualifiers = " ".join([*scope[:3], "is:issue"])
    words = (as_text(token) for token in (*library, *tokens) if token not in typed)
    params: dict[str, str | int] = {
        "q": f"{fit(words, max(100, 255 - len(qualifiers)))} {qualifiers}".strip(),
        "per_page": ask.count,
    }
    return _get(ask.access, "/search/issues", params, "application/vnd.github.text-match+json")


def _get(access: Access, path: str, params: dict[str, str | int], accept: str) -> Request:
    headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
    key = {"Authorization": f"Bearer {access.key}"} if access.key else {}
    return Request("GET", access.url(path), headers, params, key_headers=key)


def _require_success(response: Response, access: Access) -> None:
    if response.status == 200:
        return
    said = error_text(json_of(response.body))
    spent = pause(response)
    # Its own words about a limit hold the user's address, so they are not repeated.
    if response.status == 429 or (response.status == 403 and (spent or "rate limit" in said.lower())):
        seconds = spent.seconds if spent and spent.seconds > 0 else 60
        raise rate_limited(response, seconds, None if access.key else _SETTING)
    require_success(response, said, _SETTING)


def _parse_issues(response: Response, access: Access) -> Batch:
    _require_success(response, access)
    return Batch(web_hits(map(_hit, records(json_of(response.body).get("items"), _Issue))))


def _hit(issue: _Issue) -> Hit:
    fragments = [m.fragment for m in issue.text_matches or () if m.fragment and m.property != "title"]
    found = hit(issue.title, issue.html_url, prose(" … ".join(fragments) or issue.body), issue.created_at)
    votes = min(max(issue.reactions.total_count, 0), 2**31) if issue.reactions else None
    return structs.replace(found, state=issue.state, votes=votes)
