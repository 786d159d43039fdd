"""Stack Exchange questions, whose pages are behind a bot check: the accepted answer, then the best voted."""

import re
from datetime import UTC, datetime
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from lsp_search.common.escape import escape, link, one_line, unescape
from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.common.page import Page, Post
from lsp_search.common.settings import Settings
from lsp_search.known.technologies import technology
from lsp_search.pages.html.fragment import fragment_to_markdown
from lsp_search.pages.posts import Part, byline, thread_page
from lsp_search.pages.threads.replies import decode, together
from lsp_search.sources.page_apis import PageApis

MAX_ANSWERS = 30
_HOST = re.compile(
    r"(?:www\.)?(?:([\w.-]+)\.stackexchange\.com"
    r"|((?:[\w.-]+\.)?(?:stackoverflow|superuser|serverfault|askubuntu|stackapps))\.com|(mathoverflow\.net))"
)
_PATH = re.compile(
    r"/(?:(?:questions|q)/([0-9]{1,12})(?:/[^/]*/([0-9]{1,12}))?|(?:a|answers)/([0-9]{1,12}))(?:/|$)"
)
_Time = Annotated[int, Meta(ge=0, lt=2**34)]


class QuestionId(NamedTuple):
    site: str
    id: int | None  # not known from the link to an answer
    answer_id: int | None


class _Author(Struct):
    display_name: str = ""


class _QuestionOrAnswer(Struct):
    question_id: int | None = None
    answer_id: int | None = None
    title: str = ""
    tags: list[str] = []
    body: str = ""
    score: int | None = None
    is_accepted: bool = False
    accepted_answer_id: int | None = None
    answer_count: int = 0
    creation_date: _Time | None = None
    last_edit_date: _Time | None = None
    content_license: str | None = None
    owner: _Author | None = None


class _Items(Struct):
    items: list[_QuestionOrAnswer]


def question_at(url: str) -> QuestionId | None:
    parts = urlsplit(url)
    host, path = _HOST.fullmatch(parts.hostname or ""), _PATH.match(parts.path)
    if not host or not path:
        return None
    question, answer = path[1], path[2] or path[3]
    return QuestionId(
        host[1] or host[2] or host[3], int(question) if question else None, int(answer) if answer else None
    )


async def download(apis: PageApis, question: QuestionId, settings: Settings) -> list[bytes]:
    """The question, then lists of answers."""
    params: dict[str, str | int] = {"site": question.site, "filter": "withbody"}
    linked, number = [], question.id
    if number is None:
        linked = [await apis.stackexchange(f"/answers/{question.answer_id}", params, settings)]
        number = _first(linked[0]).question_id
    by_votes: dict[str, str | int] = {**params, "sort": "votes", "order": "desc", "pagesize": MAX_ANSWERS}
    return (
        await together(
            apis.stackexchange(f"/questions/{number}", params, settings),
            apis.stackexchange(f"/questions/{number}/answers", by_votes, settings),
        )
        + linked
    )


def to_page(replies: list[bytes], question: QuestionId, url: str, locale: str) -> Page:
    asked = _first(replies[0])
    found = {item.answer_id: item for reply in replies[1:] for item in _items(reply)}
    answers = sorted(
        found.values(),
        key=lambda item: (item.answer_id != question.answer_id, not item.is_accepted, -(item.score or 0)),
    )
    title = one_line(unescape(asked.title))
    language = _language(asked.tags)
    parts = [_part(f"# {escape(title)}", asked, url, locale, language, is_question=True)]
    for answer in answers:
        heading = message("Accepted answer") if answer.is_accepted else message("Answer")
        parts.append(
            _part(f"## {heading.translate(locale)}", answer, url, locale, language, is_question=False)
        )
    if not answers:
        parts.append(Part(message("This question has no answers yet.").translate(locale)))
    elif asked.answer_count > len(answers) >= MAX_ANSWERS:
        more = message("{count} more answers are on the site.", count=asked.answer_count - len(answers))
        parts.append(Part(more.translate(locale)))
    return thread_page(url, title, parts)


def _part(
    heading: str,
    item: _QuestionOrAnswer,
    page_url: str,
    locale: str,
    language: str | None,
    *,
    is_question: bool,
) -> Part:
    site = urlsplit(page_url)
    url = page_url if is_question else f"{site.scheme}://{site.netloc}/a/{item.answer_id}"
    edited = item.last_edit_date and message("edited {date}", date=_date(item.last_edit_date)).translate(
        locale
    )
    votes = message("1 vote") if item.score == 1 else message("{count} votes", count=item.score or 0)
    facts = byline(
        None if item.score is None else votes.translate(locale),
        escape(unescape(item.owner.display_name)) if item.owner else None,
        _date(item.creation_date) if item.creation_date else None,
        edited or None,
        link(item.content_license or "CC BY-SA", url),
    )
    post = Post(
        content=fragment_to_markdown(item.body, page_url, language),
        url=url,
        votes=item.score,
        accepted=item.is_accepted,
        opens_thread=is_question,
    )
    anchors = () if is_question else (str(item.answer_id), f"answer-{item.answer_id}")
    return Part(f"{heading}\n\n{facts}", post, anchors)


def _language(tags: list[str]) -> str | None:
    """Few posts name the language of their code. The site takes it from the tags, and so do we."""
    named = [known for tag in tags if (known := technology(tag)) and known.kind == "language"]
    return named[0].languages[0] if len(named) == 1 and named[0].languages else None


def _items(reply: bytes) -> list[_QuestionOrAnswer]:
    return decode(reply, _Items, "Stack Exchange").items


def _first(reply: bytes) -> _QuestionOrAnswer:
    if items := _items(reply):
        return items[0]
    raise Failure(message("Stack Exchange has no such post. It may have been deleted."))


def _date(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()
