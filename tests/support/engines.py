"""Constructed replies of the search services, each built from a list of (title, url, snippet).

    web.routes["/duckduckgo"] = engines.duckduckgo(rows, delay=0.3)
    engines.serve(web, rows)  # every source at once, for `endpoints=web.endpoints`

No rows gives the service's own "no matches". Keywords go to `Reply`.
"""

import base64
import json
from html import escape
from urllib.parse import quote, urlsplit

from tests.support.loopback import Reply

KEYS = {
    "kimi_api_key": "kimi-secret-0001",
    "deepseek_api_key": "deepseek-secret-0002",
    "google_api_key": "google-secret-0003",
    "google_cx": "engine-id",
    "brave_api_key": "brave-secret-0004",
}


def rows_about(topic, count=10, host="docs.example.org"):
    """Rows that are on topic for the query `topic`."""
    return [
        (f"{topic}, part {n}", f"https://{host}/questions/{n}", f"All about {topic}, in lesson {n}.")
        for n in range(1, count + 1)
    ]


def _page(body):
    return f"<!DOCTYPE html><html><head><title>Search</title></head><body>{body}</body></html>"


def _wrapped(url):
    return f"//duckduckgo.com/l/?uddg={quote(url, safe='')}&amp;rut=00"


def duckduckgo(rows, **reply):
    items = "".join(
        f'<div class="result results_links web-result "><div class="links_main result__body">'
        f'<h2 class="result__title"><a class="result__a" href="{_wrapped(url)}">{escape(title)}</a></h2>'
        f'<a class="result__snippet" href="{_wrapped(url)}">{escape(snippet)}</a></div></div>'
        for title, url, snippet in rows
    )
    nothing = '<div class="result web-result result--no-result"><div class="no-results">Nothing</div></div>'
    return Reply(_page(f'<div id="links" class="results">{items or nothing}</div>'), **reply)


def duckduckgo_lite(rows, **reply):
    items = "".join(
        f'<tr><td>1.</td><td><a class="result-link" href="{escape(url)}">{escape(title)}</a></td></tr>'
        + (f'<tr><td></td><td class="result-snippet">{escape(snippet)}</td></tr>' if snippet else "")
        for title, url, snippet in rows
    )
    nothing = '<tr><td><span class="no-results">Nothing</span></td></tr>'
    return Reply(_page(f"<table>{items or nothing}</table>"), **reply)


def duckduckgo_blocked(**reply):
    return Reply(
        _page('<form id="challenge-form"><div data-testid="anomaly-modal"></div></form>'), 202, **reply
    )


def bing(rows, **reply):
    def wrapped(url):
        target = base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")
        return f"https://www.bing.com/ck/a?!&amp;&amp;p=00&amp;u=a1{target}&amp;ntb=1"

    items = "".join(
        f'<li class="b_algo"><h2><a href="{wrapped(url)}">{escape(title)}</a></h2>'
        f'<div class="b_caption"><p>{escape(snippet)}</p></div></li>'
        for title, url, snippet in rows
    )
    nothing = '<li class="b_no">Nothing</li>'
    return Reply(_page(f'<ol id="b_results">{items or nothing}</ol>'), **reply)


def bing_blocked(**reply):
    return Reply(_page('<div class="captcha"><div id="turnstile-widget"></div></div>'), **reply)


def searxng(rows, **reply):
    results = [{"title": title, "url": url, "content": snippet} for title, url, snippet in rows]
    return Reply({"query": "", "results": results, "unresponsive_engines": []}, **reply)


def searxng_html(rows, **reply):
    items = "".join(
        f'<article class="result"><h3><a href="{escape(url)}">{escape(title)}</a></h3>'
        f'<p class="content">{escape(snippet)}</p></article>'
        for title, url, snippet in rows
    )
    nothing = '<div class="dialog-error-block">Nothing</div>'
    return Reply(_page(f'<div id="urls">{items or nothing}</div>'), **reply)


def exa_tool(text, *, is_error=False, sse=True, **reply):
    """The reply of one of Exa's MCP tools."""
    result = {"content": [{"type": "text", "text": text}]} | ({"isError": True} if is_error else {})
    body = {"jsonrpc": "2.0", "id": 1, "result": result}
    if not sse:
        return Reply(body, **reply)
    events = f"event: message\ndata: {json.dumps(body, ensure_ascii=False)}\n\n"
    return Reply(events, headers={"Content-Type": "text/event-stream"}, **reply)


def exa(rows, **reply):
    """Without a key, over MCP."""
    records = (
        f"Title: {title}\nURL: {url}\nPublished: N/A\nAuthor: N/A\nHighlights:\n{snippet}"
        for title, url, snippet in rows
    )
    return exa_tool("\n\n---\n\n".join(records) or "No search results found. Try another query.", **reply)


def exa_rest(rows, **reply):
    results = [{"title": title, "url": url, "highlights": [snippet]} for title, url, snippet in rows]
    return Reply({"requestId": "0", "results": results}, **reply)


def stackexchange(rows, **reply):
    """A route for both calls. Each snippet is the accepted answer to its question."""
    questions = [
        {"question_id": n, "title": escape(title), "link": url, "score": 5, "answer_count": 1}
        | {"accepted_answer_id": 1000 + n, "creation_date": 1700000000}
        for n, (title, url, _) in enumerate(rows, 1)
    ]
    answers = [
        {"answer_id": 1000 + n, "question_id": n, "score": 9, "is_accepted": True}
        | {"body": f"<p>{escape(snippet)}</p>"}
        for n, (_, _, snippet) in enumerate(rows, 1)
    ]
    return lambda request: Reply(
        {"items": answers if "/answers" in request.path else questions, "quota_remaining": 299}, **reply
    )


def github(rows, **reply):
    items = [
        {"title": title, "html_url": url, "body": snippet, "state": "open"} for title, url, snippet in rows
    ]
    return Reply({"total_count": len(items), "incomplete_results": False, "items": items}, **reply)


def mdn(rows, **reply):
    """Only the path of each URL is kept, as MDN does."""
    documents = [
        {"title": title, "mdn_url": urlsplit(url).path, "summary": text} for title, url, text in rows
    ]
    return Reply({"documents": documents}, **reply)


def kimi(rows, **reply):
    results = [{"title": title, "url": url, "snippet": snippet, "date": ""} for title, url, snippet in rows]
    return Reply({"search_results": results}, **reply)


def deepseek(rows, **reply):
    results = [{"type": "web_search_result", "title": title, "url": url} for title, url, _ in rows]
    citations = [{"url": url, "cited_text": snippet} for _, url, snippet in rows]
    content = [
        {"type": "web_search_tool_result", "tool_use_id": "call_00", "content": results},
        {"type": "text", "text": "Here is what I found.", "citations": citations},
    ]
    return Reply({"type": "message", "stop_reason": "end_turn", "content": content}, **reply)


def google(rows, **reply):
    items = [{"title": title, "link": url, "snippet": snippet} for title, url, snippet in rows]
    return Reply({"kind": "customsearch#search"} | ({"items": items} if items else {}), **reply)


def brave(rows, **reply):
    results = [{"title": title, "url": url, "description": escape(snippet)} for title, url, snippet in rows]
    return Reply({"type": "search"} | ({"web": {"results": results}} if results else {}), **reply)


BUILDERS = {
    build.__name__: build
    for build in (duckduckgo, exa, stackexchange, github, mdn, kimi, deepseek, google, brave, bing, searxng)
}


def serve(web, rows, **reply):
    web.routes |= {f"/{name}": build(rows, **reply) for name, build in BUILDERS.items()}
