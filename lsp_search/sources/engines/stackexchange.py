"""Stack Overflow through the Stack Exchange API: one call finds questions, a second their best answers."""

import html
import re
import time
from functools import partial
from typing import Any

from msgspec import Struct, structs

from lsp_search.common.escape import one_line, printable
from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import ApiCall, Batch, Cooldown, SourceQuery
from lsp_search.sources.endpoint import Endpoint
from lsp_search.sources.markup import plain
from lsp_search.sources.parsing import MAX_SNIPPET, from_unix, hit, json_of, records, web_hits
from lsp_search.sources.phrasing import as_text, fit, for_site
from lsp_search.sources.refusals import (
    RATE_LIMIT_SECONDS,
    blocked,
    failed,
    key_rejected,
    limit_reached,
    require_success,
    retry_after,
)

_SETTING = "stackexchangeKey"
_DAY = 86400
_MAX_LEADING_ANSWER = 6000  # characters of HTML


class _Owner(Struct):
    display_name: str | None = None


class _FoundAnswer(Struct):
    question_id: int
    body: str
    score: int = 0
    is_accepted: bool = False
    owner: _Owner | None = None
    content_license: str | None = None


class _FoundQuestion(Struct):
    question_id: int
    title: str
    link: str
    body: str = ""
    score: int | None = None
    answer_count: int | None = None
    accepted_answer_id: int | None = None
    creation_date: int | None = None
    answers: list[_FoundAnswer] = []  # only with a custom filter, which a gateway may apply


def request(ask: SourceQuery) -> Request:
    # Square brackets would name a tag.
    words = (as_text(token) for token in for_site(re.sub(r"[\[\]]", " ", ask.query.text)))
    search: dict[str, str | int] = {"q": fit(words, 240), "sort": "relevance", "pagesize": ask.count}
    return _get(ask.endpoint, "/search/advanced", search)


def parse(response: Response, ask: SourceQuery) -> Batch:
    questions = records(_reply(response).get("items"), _FoundQuestion)
    hits = _hits(questions, [answer for question in questions for answer in question.answers])
    ids = [str(q.question_id) for q in questions[:100] if q.answer_count != 0 and not q.answers]
    if not ids:
        return Batch(hits)
    answers = _get(ask.endpoint, f"/questions/{';'.join(ids)}/answers", {"sort": "votes", "pagesize": 100})
    return Batch(
        hits, then=ApiCall(answers, partial(_with_answers, questions=questions), _method(answers.url))
    )


def read(path: str, params: dict[str, str | int], endpoint: Endpoint) -> ApiCall[bytes]:
    def body(response: Response) -> bytes:
        _reply(response)
        return response.body

    return ApiCall(_get(endpoint, path, params), body, _method(path))


def pause(response: Response) -> Cooldown | None:
    reply = json_of(response.body)
    if reply.get("quota_remaining") == 0:
        return Cooldown(_DAY - time.time() % _DAY, limit_reached(_SETTING), every_call=True)
    backoff = reply.get("backoff")
    return Cooldown(backoff, message("It asked for a pause.")) if isinstance(backoff, int) else None


def _get(endpoint: Endpoint, path: str, params: dict[str, str | int]) -> Request:
    params = {"site": "stackoverflow", "filter": "withbody", "order": "desc", **params}
    key = {"key": endpoint.key} if endpoint.key else {}
    return Request("GET", endpoint.url(path), {"Accept": "application/json"}, params, key_params=key)


def _method(path: str) -> str:
    """A backoff is for one method, whatever its ids."""
    return re.sub(r"/[\d;]+", "", path[max(0, path.rfind("/questions/")) :].partition("?")[0])


def _reply(response: Response) -> dict[str, Any]:
    reply = json_of(response.body)
    said = str(reply.get("error_message", ""))
    if reply.get("error_id") == 502 or reply.get("error_name") == "throttle_violation":
        wait = re.search(r"(\d{1,9}) seconds", said)
        seconds = int(wait[1]) if wait else retry_after(response, RATE_LIMIT_SECONDS)
        raise blocked(limit_reached(_SETTING), seconds, every_call=True)
    if re.search(r"\bkey\b", said):
        raise key_rejected(_SETTING, response.status)
    require_success(response, said)
    if "error_id" in reply:
        raise failed(said)
    return reply


def _with_answers(response: Response, questions: list[_FoundQuestion]) -> Batch:
    return Batch(_hits(questions, records(_reply(response).get("items"), _FoundAnswer)))


def _hits(questions: list[_FoundQuestion], answers: list[_FoundAnswer]) -> tuple[Hit, ...]:
    best = {a.question_id: a for a in sorted(answers, key=lambda a: (a.is_accepted, a.score))}
    return web_hits(_hit(question, best.get(question.question_id)) for question in questions)


def _hit(question: _FoundQuestion, answer: _FoundAnswer | None) -> Hit:
    snippet = _quoted(answer) if answer else plain(question.body)
    found = hit(html.unescape(question.title), question.link, snippet, from_unix(question.creation_date))
    votes = question.score if abs(question.score or 0) < 2**31 else None
    return structs.replace(
        found, votes=votes, accepted=question.accepted_answer_id is not None, answer_html=_whole(answer)
    )


def _quoted(answer: _FoundAnswer) -> str:
    credit = _credit(answer)
    return f"{one_line(plain(answer.body), MAX_SNIPPET - len(credit) - 1)} {credit}".rstrip()


def _whole(answer: _FoundAnswer | None) -> str | None:
    """An answer that is fit to lead the results: short, and approved by its readers."""
    if not answer or len(answer.body) > _MAX_LEADING_ANSWER or not (answer.is_accepted or answer.score > 0):
        return None
    return printable(f"{answer.body}<p>{html.escape(_credit(answer))}</p>")


def _credit(answer: _FoundAnswer) -> str:
    """Its licence asks that a quoted answer name its author."""
    author = answer.owner.display_name if answer.owner else None
    return (
        one_line(f"— {html.unescape(author)}, {answer.content_license or 'CC BY-SA'}", 80) if author else ""
    )
