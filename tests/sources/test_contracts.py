"""Details of the services' contracts that their documentation, and not a capture, gives."""

import json

from lsp_search.common.page import Fix
from tests.sources.asking import ROWS, TOPIC, query
from tests.support import engines
from tests.support.loopback import Reply


async def test_duckduckgo_gets_its_own_forms_headers_under_our_name(searcher, web):
    engines.serve(web, ROWS)
    await searcher.one("duckduckgo")
    headers = web.requests[0].headers
    assert (headers["referer"], headers["origin"]) == (f"{web.url}/duckduckgo/html/", web.url)
    assert (headers["sec-fetch-mode"], headers["sec-fetch-site"]) == ("navigate", "same-origin")
    assert headers["user-agent"].startswith("lsp-search/")


async def test_exa_is_sent_an_objective_and_its_quiet_rate_limit_is_one(searcher, web):
    result = {"content": [{"type": "text", "text": "Try later."}], "_meta": {"ai.exa/rateLimited": True}}
    web.routes["/exa"] = Reply(f"event: message\ndata: {json.dumps({'result': result})}\n\n")
    assert (await searcher.one("exa")).status == "blocked"
    assert web.requests[0].json["params"]["arguments"]["objective"] == TOPIC


async def test_deepseek_is_asked_under_its_current_model_name(searcher, web):
    await searcher.one("deepseek")
    assert web.requests[0].json["model"] == "deepseek-flash"


def issue(number, **fields):
    url = f"https://github.com/tea/pot/issues/{number}"
    return {"html_url": url, "title": TOPIC, "state": "closed", "state_reason": "completed"} | fields


async def test_the_release_with_a_fix_comes_from_a_milestone_or_a_maintainers_comment(searcher, web):
    items = [
        issue(1, state_reason="not_planned", body="Fixed in 1.0.1.", comments=3),
        issue(2, comments=2),
        issue(3, milestone={"title": "2.4.0"}),
    ]
    comments = [{"body": "Fixed in 2.3.1.", "author_association": "MEMBER"}, {"body": "Fixed in 9.9.9."}]
    web.routes = {
        "/github/search": Reply({"items": items}),
        "/github/repos/tea/pot/issues/2/": Reply(comments),
    }
    outcome = await searcher.one("github", asked=query(is_error=True, tracker="tea/pot"))
    assert [hit.fixes for hit in outcome.hits] == [(), (Fix("2.3.1", None),), (Fix("2.4.0", None),)]
    assert outcome.hits[0].state is None
