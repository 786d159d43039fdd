"""The JSON that commands reply with. docs/protocol.md describes each field."""

from typing import Any

from lsp_search.common.escape import one_line
from lsp_search.common.hits import Outcome
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message
from lsp_search.common.page import Page
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Result

Json = dict[str, Any]


def text(said: Message | None, locale: str) -> str | None:
    return one_line(said.translate(locale)) if said else None


def stack_items(stack: Stack, locale: str) -> list[Json]:
    return [{"name": i.name, "version": i.version, "evidence": text(i.evidence, locale)} for i in stack.items]


def rewritten(rewrite: Rewrite, stack: Stack, locale: str) -> Json:
    return {
        "query": rewrite.shown,
        "sentQuery": rewrite.sent.text,
        "removed": [text(removed, locale) for removed in rewrite.removed],
        "stack": stack_items(stack, locale),
    }


def found(search_id: str, findings: Findings, locale: str) -> Json:
    results = findings.results + findings.late
    return {
        "id": search_id,
        **rewritten(findings.rewrite, findings.stack, locale),
        "results": [_result(result, findings.pages.get(result.hit.url), locale) for result in results],
        "sources": [_source(outcome, locale) for outcome in findings.outcomes],
        "notices": [text(notice, locale) for notice in findings.notices],
        "browserUrl": findings.browser_url,
        "done": findings.done,
    }


def _result(result: Result, page: Page | None, locale: str) -> Json:
    hit = result.hit
    return {
        "title": one_line(hit.title),
        "url": hit.url,
        "site": site_of(hit.url),
        "snippet": one_line(hit.snippet) or None,
        "credibility": result.label.credibility,
        "reason": text(result.label.reason, locale),
        "sources": list(result.sources),
        "score": round(result.score, 4),
        "publishedAt": hit.published_at,
        "symbol": hit.symbol,
        "version": result.version or hit.version,
        "content": page.content if page else None,
    }


def _source(outcome: Outcome, locale: str) -> Json:
    return {
        "name": outcome.source,
        "status": outcome.status,
        "detail": text(outcome.detail, locale),
        "count": len(outcome.hits),
        "ms": outcome.ms,
    }
