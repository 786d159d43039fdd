"""GitHub issues and pull requests: the state, the report, the comments that solved it, then the others."""

import math
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec import Struct, field
from msgspec.structs import replace

from lsp_search.common.escape import escape, link, one_line
from lsp_search.common.fixes import fixes_in
from lsp_search.common.links import Links
from lsp_search.common.markdown import sanitize
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Fix, Page, Post
from lsp_search.common.settings import Settings
from lsp_search.pages.posts import Part, byline, thread_page
from lsp_search.pages.threads.replies import decode, together
from lsp_search.sources.page_apis import PageApis

COMMENTS_PER_CALL = 100
MAX_SOLUTIONS = 3
_PATH = re.compile(r"/(?!\.+/)([\w.-]+/(?!\.+/)[\w.-]+)/(?:issues|pull)/([0-9]{1,12})(?:/|$)", re.ASCII)
_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
_SOLVES = re.compile(
    r"\b(?:(?<!not )(?<!be )(?<!n't )(?:fixed|resolved|solved)|work-?around"
    r"|(?:released|landed|shipped|included) in|the (?:fix|solution) (?:is|was)"
    r"|work(?:s|ed) for me|duplicate of)\b|已修复|已解决|解决方[法案]|临时方案",
    re.IGNORECASE,
)
_SAYS_NOTHING = re.compile(
    r"\W*(?:\+1|me too|same(?: here| issue| problem)*|bump|any (?:news|updates?)(?: on this)?|同问)?\W*",
    re.IGNORECASE,
)


class IssueId(NamedTuple):
    repository: str
    number: int


class _User(Struct):
    login: str = ""
    type: str = "User"


class _CommentReactions(Struct):
    up: int = field(name="+1", default=0)
    down: int = field(name="-1", default=0)
    heart: int = 0
    hooray: int = 0
    rocket: int = 0


class _ThreadPost(Struct):
    id: int | None = None
    html_url: str = ""
    body: str | None = None
    user: _User | None = None
    author_association: str | None = None
    created_at: str | None = None
    reactions: _CommentReactions | None = None

    @property
    def is_bot(self) -> bool:
        return self.user is not None and self.user.type == "Bot"

    @property
    def votes(self) -> int:
        given = self.reactions or _CommentReactions()
        return given.up + given.heart + given.hooray + given.rocket - given.down


class _PullRequest(Struct):
    merged_at: str | None = None


class _ThreadMilestone(Struct):
    title: str = ""


class _OpeningPost(_ThreadPost, kw_only=True):
    title: str
    state: str = "open"
    state_reason: str | None = None
    closed_at: str | None = None
    comments: int = 0
    milestone: _ThreadMilestone | None = None
    pull_request: _PullRequest | None = None


def issue_at(url: str) -> IssueId | None:
    parts = urlsplit(url)
    path = _PATH.match(parts.path)
    return (
        IssueId(path[1], int(path[2]))
        if path and parts.hostname in ("github.com", "www.github.com")
        else None
    )


async def download(apis: PageApis, issue: IssueId, settings: Settings) -> list[bytes]:
    """The issue, then lists of comments. Of a long thread the end is read too, where the outcome is."""
    path = f"/repos/{issue.repository}/issues/{issue.number}"
    params: dict[str, str | int] = {"per_page": COMMENTS_PER_CALL}
    replies = await together(
        apis.github(path, {}, settings), apis.github(f"{path}/comments", params, settings)
    )
    last = math.ceil(decode(replies[0], _OpeningPost, "GitHub").comments / COMMENTS_PER_CALL)
    pages = range(max(2, last - 1), last + 1)
    return replies + await together(
        *(apis.github(f"{path}/comments", params | {"page": n}, settings) for n in pages)
    )


def to_page(replies: list[bytes], url: str, locale: str) -> Page:
    issue = decode(replies[0], _OpeningPost, "GitHub")
    read = [comment for reply in replies[1:] for comment in decode(reply, list[_ThreadPost], "GitHub")]
    comments = [comment for comment in read if _says_something(comment)]
    solutions = _solutions(issue, comments)
    title = one_line(issue.title)
    milestone = message("milestone {name}", name=issue.milestone.title) if issue.milestone else None
    facts = byline(
        f"**{escape(_state(issue).translate(locale))}**",
        escape(milestone.translate(locale)) if milestone else None,
        _facts(issue, url, locale),
    )
    report = Post(content=sanitize(issue.body or "", url), url=url, opens_thread=True)
    parts = [Part(f"# {escape(title)}\n\n{facts}", report)]
    others = [comment for comment in comments if not any(comment is solution for solution in solutions)]
    for heading, group in ((message("Most helpful comments"), solutions), (message("Comments"), others)):
        if group:
            parts.append(Part(f"## {heading.translate(locale)}"))
        parts += [_part(comment, url, locale, solves=group is solutions) for comment in group]
    if issue.comments > len(read) >= COMMENTS_PER_CALL:
        more = message("{count} more comments are on the site.", count=issue.comments - len(read))
        parts.append(Part(more.translate(locale)))
    return replace(thread_page(url, title, parts), fixes=_fixes(issue, comments))


def _fixes(issue: _OpeningPost, comments: list[_ThreadPost]) -> tuple[Fix, ...]:
    """The last word of a maintainer or a release bot counts first."""
    if issue.pull_request and not issue.pull_request.merged_at:
        return ()
    by_trust = sorted(comments, key=lambda it: it.author_association in _MAINTAINERS or it.is_bot)
    return fixes_in(
        (comment.body or "" for comment in (*reversed(by_trust), issue)),
        state=issue.state,
        state_reason=issue.state_reason,
        milestone=issue.milestone.title if issue.milestone else None,
    )


def _says_something(comment: _ThreadPost) -> bool:
    body = (comment.body or "").strip()
    if comment.is_bot:
        return _SOLVES.search(body) is not None  # release bots name the version with the fix
    return len(body) > 40 or not _SAYS_NOTHING.fullmatch(body)


def _solutions(issue: _OpeningPost, comments: list[_ThreadPost]) -> list[_ThreadPost]:
    """GitHub marks no comment as the answer, so readers' thanks, wording and authorship stand in."""
    most = max([5, *(comment.votes for comment in comments)])

    def merit(comment: _ThreadPost) -> float:
        body = comment.body or ""
        closes = issue.closed_at and (comment.created_at or "")[:16] == issue.closed_at[:16]
        return (
            1.5 * math.log1p(max(comment.votes, 0)) / math.log1p(most)
            + 0.7 * bool(_SOLVES.search(body))
            + 0.4 * (comment.author_association in _MAINTAINERS)
            + 0.6 * bool(closes)
            + 0.3 * ("```" in body)
            - 0.7 * body.rstrip().endswith(("?", "？"))
        )

    return [
        comment
        for comment in sorted(comments, key=merit, reverse=True)[:MAX_SOLUTIONS]
        if merit(comment) >= 1
    ]


def _state(issue: _OpeningPost) -> Message:
    date = (issue.closed_at or "")[:10]
    if issue.state != "closed":
        return message("Open")
    if issue.pull_request and issue.pull_request.merged_at:
        return message("Merged {date}", date=date)
    if issue.state_reason == "completed":
        return message("Closed as completed {date}", date=date)
    if issue.state_reason == "not_planned":
        return message("Closed as not planned {date}", date=date)
    if issue.state_reason == "duplicate":
        return message("Closed as a duplicate {date}", date=date)
    return message("Closed {date}", date=date)


def _facts(comment: _ThreadPost, url: str, locale: str) -> str:
    date = (comment.created_at or "")[:10]
    return byline(
        escape(comment.user.login if comment.user else "ghost"),
        message("maintainer").translate(locale) if comment.author_association in _MAINTAINERS else None,
        link(date, url) if date else None,
        f"👍 {comment.votes}" if comment.votes > 0 else None,
    )


def _part(comment: _ThreadPost, page_url: str, locale: str, *, solves: bool) -> Part:
    url = Links(page_url).resolve(comment.html_url) or page_url
    post = Post(content=sanitize(comment.body or "", page_url), url=url, votes=comment.votes, accepted=solves)
    return Part(
        f"### {_facts(comment, url, locale)}", post, (url.partition("#")[2] or f"issuecomment-{comment.id}",)
    )
