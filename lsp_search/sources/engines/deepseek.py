"""DeepSeek has no search endpoint: a search is a model turn that uses its server-side search tool."""

from msgspec import Struct

from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import Batch, Refusal, SourceQuery
from lsp_search.sources.parsing import at, error_text, hit, json_of, prose, records, web_hits
from lsp_search.sources.phrasing import fit
from lsp_search.sources.refusals import failed, require_success


class _Citation(Struct):
    url: str | None = None
    cited_text: str | None = None


class _ContentBlock(Struct):
    type: str
    content: object = None
    citations: list[_Citation] | None = None


class _DeepseekResult(Struct):
    url: str
    title: str | None = None
    page_age: str | None = None


def request(ask: SourceQuery) -> Request:
    prompt = f"Perform a web search for the query: {fit([ask.query.text], 2000)}"
    turn = {
        "model": ask.settings.deepseek_model,
        "max_tokens": 4096,
        "messages": [{"role": "user", "content": [{"type": "text", "text": prompt}]}],
        "tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": 5}],
    }
    url = ask.endpoint.url("/messages" if ask.endpoint.ends_with("/v1") else "/anthropic/v1/messages")
    key = {"x-api-key": ask.endpoint.key or "", "Authorization": f"Bearer {ask.endpoint.key}"}
    headers = {"Accept": "application/json", "anthropic-version": "2023-06-01"}
    return Request("POST", url, headers, json=turn, key_headers=key)


def parse(response: Response, ask: SourceQuery) -> Batch:
    reply = json_of(response.body)
    require_success(response, error_text(reply), "deepseekApiKey")
    blocks = records(reply.get("content"), _ContentBlock)
    searches = [block.content for block in blocks if block.type == "web_search_tool_result"]
    if not searches:
        raise Refusal("error", message("The model answered without searching. Check deepseekModel."))
    done = [search for search in searches if isinstance(search, list)]
    results = records([result for search in done for result in search], _DeepseekResult)
    if not results and len(done) < len(searches):
        raise failed(" ".join(str(at(search, "error_code") or "") for search in searches))
    cited = {c.url: c.cited_text for block in blocks[::-1] for c in (block.citations or [])[::-1]}
    return Batch(web_hits(hit(r.title, r.url, prose(cited.get(r.url)), r.page_age) for r in results))
