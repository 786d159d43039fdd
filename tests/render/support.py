"""Findings made by hand."""

from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.messages import message
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Label, Result

URL = "https://example.org/a_(b)"


def said(text):
    return message("{names}", names=text)


def result(title, snippet="", *, url=URL, credibility="high", reason="Official docs", weak=False, **hit):
    hit = Hit(title=title, url=url, snippet=snippet, **hit)
    return Result(
        key=title, hit=hit, sources=("bing",), score=1, label=Label(credibility, said(reason)), weak=weak
    )


def findings(*results, query="slow download", unsent=None, removed=(), **changes):
    sent = "" if unsent else query
    rewrite = Rewrite(
        shown=query, local=query, sent=SafeQuery(text=sent, words=sent), removed=removed, unsent=unsent
    )
    outcome = Outcome(source="bing", status="ok", hits=tuple(r.hit for r in results))
    given = {"rewrite": rewrite, "stack": Stack(), "outcomes": [outcome], "results": list(results)}
    return Findings(**given | {"done": True} | changes)
