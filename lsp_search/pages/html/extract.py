"""The main content of an HTML page, as Markdown."""

import re
from collections import Counter

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from lsp_search.common.escape import escape_inline, link_target, one_line
from lsp_search.common.links import Links
from lsp_search.common.page import Page, Post
from lsp_search.pages import refusals
from lsp_search.pages.html.article import article
from lsp_search.pages.html.fragment import element_to_markdown
from lsp_search.pages.html.linked_data import linked_posts
from lsp_search.pages.html.parse import parse
from lsp_search.pages.html.quotes import Quotes
from lsp_search.pages.html.replies import looks_like_forum, reply_areas, reply_bodies, uniform_posts
from lsp_search.pages.html.threads import PostMarkup, describe, marked_posts, platform_posts
from lsp_search.pages.posts import Part, byline, thread_page

_STUB = 1500  # characters; a page with less is examined for signs that it stands in for the real one
_NOTICE = 300  # and with less than this, its wording is
_BETWEEN_POSTS = "\n\n---\n\n"
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enabl\w+|requires?|turn on|without|activate) javascript"
    r"|javascript (?:is )?(?:required|disabled|must be)"
    r"|(?:启用|开启) ?javascript|^\W*(?:loading|加载中)\W*$",
    re.IGNORECASE,
)
_CHALLENGE = "#challenge-form, #challenge-stage, #challenge-running, #anubis_challenge, #px-captcha"


def extract(html: str, url: str) -> Page | str:
    """The page, or the address that it only forwards to. Raises Failure if it has nothing to read."""
    tree, truncated = parse(html)
    head, body = tree.head, tree.body
    if head is None or body is None:
        raise refusals.no_text()
    title = head.css_first("title") or body.css_first("body > title, h1")
    base = _attribute(head, "base[href]", "href")
    links = Links((base and Links(url).resolve(base)) or url)
    scripts = tree.tags("script")
    stated = linked_posts(scripts, url)
    for node in [*scripts, *tree.tags("style")]:
        node.decompose()

    page = Page(url=url, title=one_line(title.text()) if title else "", content="")
    canonical = _attribute(head, "link[rel=canonical]", "href")
    known_as = canonical or _attribute(head, '[property="og:url"]', "content") or ""
    page = _main_content(page, body, links, known_as)
    page = replace(_with_stated_posts(page, stated) if stated else page, truncated=truncated)
    if len(page.content) < _STUB:
        return _forwarded_to(head, links, url) or _unless_notice(page, tree, has_scripts=bool(scripts))
    return page


def _attribute(parent: LexborNode, selector: str, name: str) -> str | None:
    node = parent.css_first(selector)
    return node.attributes.get(name) if node else None


def _main_content(page: Page, body: LexborNode, links: Links, known_as: str) -> Page:
    names = [node.attrs.get("class") or "" for node in body.css("div, td, article, blockquote")]
    classes = Counter(" ".join(names).split())
    posts = platform_posts(body, classes) or marked_posts(body)
    is_forum = not posts and looks_like_forum(body, f"{page.url} {known_as}", classes)
    if is_forum:
        posts = describe(uniform_posts(body, classes), has_opening=True)
    if parts := _parts(posts, page.url, links):
        return thread_page(page.url, page.title, parts, _BETWEEN_POSTS)
    areas = reply_areas(body) if is_forum else []
    if replies := _parts(describe(reply_bodies(areas), has_opening=False), page.url, links):
        for area in areas:
            area.decompose()
    question = body.css_first('[itemtype$="/Question"] [itemprop=text]') if is_forum else None
    content, anchors = article(question or body, classes, links, keep_comments=is_forum and not replies)
    if not replies:
        return replace(page, content=content, anchors=anchors)
    opening = [Part("", Post(content=content, opens_thread=True))] if content else []
    thread = thread_page(page.url, page.title, opening + replies, _BETWEEN_POSTS)
    return replace(thread, anchors=anchors | thread.anchors)


def _parts(posts: list[PostMarkup], url: str, links: Links) -> list[Part]:
    quotes = Quotes()
    contents = [quotes.without_repeats(element_to_markdown(post.body, links)) for post in posts]
    return [_part(post, content, url) for post, content in zip(posts, contents, strict=True) if content]


def _part(markup: PostMarkup, content: str, url: str) -> Part:
    post = Post(
        content=content,
        url=f"{url}#{link_target(markup.anchors[0])}" if markup.anchors else None,
        votes=markup.votes,
        accepted=markup.accepted,
        opens_thread=markup.opens_thread,
    )
    facts = byline(
        markup.author and f"**{escape_inline(markup.author)}**",
        None if markup.votes is None else f"▲ {markup.votes}",
        "✓" if markup.accepted else None,
    )
    return Part(facts, post, markup.anchors)


def _with_stated_posts(page: Page, stated: list[Post]) -> Page:
    """JSON-LD has the votes, but often only some of the posts, or the start of each."""
    if page.posts:
        by_start = {_start(post): post for post in stated if not post.opens_thread}
        posts = [
            replace(
                post,
                votes=twin.votes if post.votes is None else post.votes,
                accepted=post.accepted or twin.accepted,
            )
            for post in page.posts
            for twin in [by_start.get(_start(post), post)]
        ]
        return replace(page, posts=tuple(posts))
    size = sum(len(post.content) for post in stated)
    if size > len(page.content):
        return thread_page(page.url, page.title, [Part("", post) for post in stated], _BETWEEN_POSTS)
    return replace(page, posts=tuple(stated)) if size > 0.4 * len(page.content) else page


def _start(post: Post) -> str:
    return re.sub(r"\]\(\S*\)|[\W_]", "", post.content[:400])[:40]


def _forwarded_to(head: LexborNode, links: Links, url: str) -> str | None:
    refresh = _attribute(head, 'meta[http-equiv="refresh" i]', "content") or ""
    found = re.match(r"""\s*[0-5]\s*;\s*url\s*=\s*['"]?([^'"]+)""", refresh, re.IGNORECASE)
    target = links.resolve(found[1]) if found and not head.css_first("noscript meta") else None
    return target if target != url else None


def _unless_notice(page: Page, tree: LexborHTMLParser, *, has_scripts: bool) -> Page:
    if page.posts or "```" in page.content:
        return page
    said = page.content if len(page.content) < _NOTICE else ""
    wording = f"{page.title} {said}" if len(page.content) < _NOTICE else ""
    if tree.css_first(_CHALLENGE) or refusals.is_bot_wall(wording):
        raise refusals.bot_wall()
    if len(page.content) < _NOTICE / 3:
        said += "".join(node.text() for node in tree.tags("noscript"))
    if _ASKS_FOR_SCRIPTS.search(said) or (has_scripts and not page.content):
        raise refusals.needs_javascript()
    if not page.content:
        raise refusals.no_text()
    return page
