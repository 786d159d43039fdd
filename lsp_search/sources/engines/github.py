"""GitHub's issue search."""

import re
import time
from functools import partial
from typing import Literal

from msgspec import Struct, structs

from lsp_search.common.fixes import fixes_in
from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import ApiCall, Batch, Cooldown, Refusal, SourceQuery
from lsp_search.sources.endpoint import Endpoint
from lsp_search.sources.parsing import error_text, hit, json_of, json_value, prose, records, web_hits
from lsp_search.sources.phrasing import as_text, fit, for_site
from lsp_search.sources.refusals import limit_reached, number, rate_limited, require_success

_SETTING = "githubToken"
_READ_AMONG = 3
_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
_SCOPE = re.compile(r"repo:[\w.-]+/[\w.-]+|org:[\w-]+")


class _Reactions(Struct):
    total_count: int = 0


class _TextMatch(Struct):
    fragment: str | None = None
    property: str | None = None


class _IssueMilestone(Struct):
    title: str | None = None


class _IssueComment(Struct):
    body: str | None = None
    author_association: str | None = None


class _Issue(Struct):
    html_url: str
    title: str
    body: str | None = None
    state: Literal["open", "closed"] | None = None
    state_reason: str | None = None
    milestone: _IssueMilestone | None = None
    comments: int = 0
    created_at: str | None = None
    reactions: _Reactions | None = None
    text_matches: list[_TextMatch] | None = None


def request(ask: SourceQuery) -> Request:
    return _search(ask, ask.query.tracker)


def parse(response: Response, ask: SourceQuery) -> Batch:
    if response.status == 422 and ask.query.tracker:  # the repository has moved or gone
        return Batch(then=ApiCall(_search(ask, None), partial(_parse_issues, endpoint=ask.endpoint)))
    return _parse_issues(response, ask.endpoint, ask.query.tracker)


def read(path: str, params: dict[str, str | int], endpoint: Endpoint) -> ApiCall[bytes]:
    def body(response: Response) -> bytes:
        if response.status in (404, 410):
            reason = message("That issue is gone or private. A private one needs githubToken.")
            raise Refusal("error", reason)
        _require_success(response, endpoint)
        return response.body

    return ApiCall(_get(endpoint, path, params, "application/vnd.github+json"), body, "read")


def pause(response: Response) -> Cooldown | None:
    reset = number(response.headers.get("x-ratelimit-reset", ""))
    if response.headers.get("x-ratelimit-remaining") == "0" and reset:
        return Cooldown(reset - time.time(), limit_reached())
    return None


def _search(ask: SourceQuery, tracker: str | None) -> Request:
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
    return _get(ask.endpoint, "/search/issues", params, "application/vnd.github.text-match+json")


def _get(endpoint: Endpoint, path: str, params: dict[str, str | int], accept: str) -> Request:
    headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
    key = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    return Request("GET", endpoint.url(path), headers, params, key_headers=key)


def _require_success(response: Response, endpoint: Endpoint) -> None:
    if response.status == 200:
        return
    said = error_text(json_of(response.body))
    spent = pause(response)
    # Its own words about a limit hold the user's address, so they are not repeated.
    if response.status == 429 or (response.status == 403 and (spent or "rate limit" in said.lower())):
        seconds = spent.seconds if spent and spent.seconds > 0 else 60
        raise rate_limited(response, seconds, None if endpoint.key else _SETTING)
    require_success(response, said, _SETTING)


def _parse_issues(response: Response, endpoint: Endpoint, tracker: str | None = None) -> Batch:
    """The comments of the failing library's first closed issue are read too, for the release with the fix."""
    _require_success(response, endpoint)
    issues = records(json_of(response.body).get("items"), _Issue)
    hits = web_hits(map(_hit, issues))
    discussed = {issue.html_url for issue in issues if issue.comments}
    closed = next((found for found in hits[:_READ_AMONG] if found.state == "closed"), None)
    if not (tracker and closed and closed.url in discussed and not closed.fixes):
        return Batch(hits)
    if not (thread := re.search(rf"/({re.escape(tracker)}/issues/\d+)$", closed.url, re.IGNORECASE)):
        return Batch(hits)
    comments = _get(
        endpoint, f"/repos/{thread[1]}/comments", {"per_page": 100}, "application/vnd.github+json"
    )
    return Batch(hits, then=ApiCall(comments, partial(_with_fixes, endpoint, hits, closed), "read"))


def _with_fixes(endpoint: Endpoint, hits: tuple[Hit, ...], closed: Hit, response: Response) -> Batch:
    _require_success(response, endpoint)
    latest_first = records(json_value(response.body), _IssueComment)[::-1]
    comments = sorted(latest_first, key=lambda comment: comment.author_association not in _MAINTAINERS)
    fixes = fixes_in((comment.body or "" for comment in comments), state="closed")
    return Batch(tuple(structs.replace(found, fixes=fixes) if found is closed else found for found in hits))


def _hit(issue: _Issue) -> Hit:
    fragments = [m.fragment for m in issue.text_matches or () if m.fragment and m.property != "title"]
    found = hit(issue.title, issue.html_url, prose(" … ".join(fragments) or issue.body), issue.created_at)
    votes = min(max(issue.reactions.total_count, 0), 2**31) if issue.reactions else None
    state = (
        issue.state if issue.state_reason in (None, "completed", "reopened") else None
    )  # closed, not fixed
    milestone = issue.milestone.title if issue.milestone else None
    fixes = fixes_in([*fragments, issue.body or ""], state=state or "", milestone=milestone)
    return structs.replace(found, fixes=fixes, state=state, votes=votes)
