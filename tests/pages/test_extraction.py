"""Which part of a whole page is its main content."""

import gzip
import json

import pytest

from lsp_search.common.failures import Failure
from lsp_search.pages.convert import from_reply
from lsp_search.pages.html.extract import extract
from tests.pages.safety import assert_safe
from tests.support.needs import data

URL = "https://site.test/a/page"
TEXT = "A pool keeps connections open, so that the next request does not pay for a new handshake."
BODY = f"<h1>Pools</h1><p>{TEXT}</p><h2 id=size>Size</h2><p>{TEXT}</p><p>{TEXT}</p>"
CONTENT = f"# Pools\n\n{TEXT}\n\n## Size\n\n{TEXT}\n\n{TEXT}"
MENU = "".join(f"<li><a href=/{n}>Another page {n}</a>" for n in range(12))
QUESTION = "Why is my client slow when it sends many small requests?"
ANSWER = "Reuse one session, because each new one opens a new connection."


def read(body, head="<title>Pools</title>", url=URL):
    chrome = f"<header><nav>{MENU}</nav></header>{body}<footer>Copyright of the site's owners</footer>"
    return extract(f"<!doctype html><head>{head}</head><body>{chrome}</body>", url)


@pytest.mark.parametrize(
    "layout",
    [
        "<div class=bodywrapper><div class=body role=main>{}</div></div><div class=sphinxsidebar>Index</div>",
        "<div class=md-sidebar>Contents</div><article class='md-content__inner md-typeset'>{}</article>",
        "<main><div class='theme-doc-markdown markdown'>{}</div><div>Edit this page</div></main>",
        "<div class=entry-content>{}<div class=sharedaddy>Share this</div></div><div id=comments>Nice</div>",
        "<main><div class=breadcrumbs>Home</div><article>{}</article><aside>About me</aside></main>",
        f"<div class=has-sidebar><div class=left><ul>{MENU}</ul></div><div class=right>{{}}</div></div>",
        f"<table><tr><td><ul>{MENU}</ul><td>{{}}<tr><td>Top<td>Home</table>",
        f"<div class=sidebar-layout>{{}}</div><div class=comment-list>{f'<p>{ANSWER * 3}</p>' * 9}</div>",
        "<form><div class=x_root__adKqa>{}</div></form><div style='display: none'>Sign in</div>",
        "<main>Sale</main><div>{}</div><noscript>Please enable JavaScript.</noscript>",
    ],
)
def test_only_the_content_is_kept(layout):
    page = read(layout.format(BODY))
    assert (page.title, page.content, page.posts) == ("Pools", CONTENT, ())
    assert page.content.split("\n")[page.anchors["size"]] == "## Size"


@pytest.mark.parametrize(
    "notices",
    [
        "<h4>Was this page helpful?</h4><a href=/e>Edit this page</a><p>© 2025 Pools. All rights reserved.",
        f"<p>（责任编辑：张三）<p>免责声明：{'本文仅代表作者观点。' * 5}<p>上一篇：<a href=/1>连接</a>",
        f"<h3>Related posts</h3><p><a href=/1>Sessions</a><p>{ANSWER}{ANSWER}",
    ],
)
def test_unmarked_notices_around_the_text_are_dropped(notices):
    assert read(f"<main><p>You are here: <a href=/>Home</a></p>{BODY}{notices}</main>").content == CONTENT


def test_a_notice_under_its_own_heading_is_text():
    assert read(f"<main>{BODY}<h2>Licence</h2><p>Copyright 2025 Pools</main>").content.endswith("2025 Pools")


@pytest.mark.parametrize(
    "text", ["<p>今天举行了演练。<p>共有两百人参加。", "今天举行了演练，一切顺利。<br>" * 4]
)
def test_a_long_footer_does_not_outweigh_a_short_text(text):
    footer = f"<p>主办单位：{'某市人民政府办公室 ' * 5}<p>京ICP备12345678号 {'建议使用新版浏览器 ' * 4}"
    content = read(f"<div><ul>{MENU}</ul></div><div>{text}</div><div>{footer}</div>").content
    assert content.startswith("今天")
    assert "ICP" not in content


def test_posts_are_not_repeated_from_their_copy_for_clients_without_scripts():
    posts = f"<div class=msg-text>{QUESTION}</div><div class=msg-text>{ANSWER}</div>"
    page = read(f"{posts}<noscript>{posts}</noscript>", url="https://site.test/forum/1")
    assert [post.content for post in page.posts] == [QUESTION, ANSWER]


def test_an_exponent_stays_one():
    assert read("<p>Up to 2<sup>31</sup> on the 1<sup>st</sup>.").content == "Up to 2^31 on the 1st."


def test_the_votes_inside_an_answer_are_not_its_text():
    answer = (
        f"<div itemscope itemtype=https://schema.org/Answer><b itemprop=upvoteCount>7</b><p>{ANSWER}</div>"
    )
    assert [(post.votes, post.content) for post in read(answer).posts] == [(7, ANSWER)]


def test_a_section_is_not_furniture_for_being_called_cookies():
    assert (
        "## Cookies"
        in read(f"<main>{BODY}<section id=cookies><h2>Cookies</h2><p>Kept.</section></main>").content
    )


def test_the_introduction_outside_the_largest_section_is_kept():
    page = read(f"<div><h1>Guide</h1><p>{ANSWER * 2}</p><section>{f'<p>{TEXT}</p>' * 20}</section></div>")
    assert page.content.startswith(f"# Guide\n\n{ANSWER}")


def test_a_page_of_links_keeps_them():
    assert read(f"<main><h1>Index</h1><ul>{MENU}</ul></main>").content.count("](https://site.test/") == 12


def test_links_with_descriptions_are_content_inside_an_article():
    cards = f"<a href=/other><h3>Another guide</h3></a><p>{ANSWER}</p>" * 8
    page = read(f"<article><div>{BODY}</div><div>{cards}</div></article>")
    assert page.content.count(ANSWER) == 8


def test_chinese_news_without_semantic_markup():
    text = "连接池会保持连接打开，下一次请求就不必重新握手，因此延迟明显降低。"
    links = "".join(f"<p><a href=/{n}>今日热点新闻排行第{n}条</a></p>" for n in range(20))
    page = read(f"<div><div>{f'<p>{text}</p>' * 3}</div><div>{links}</div><div>责任编辑</div></div>")
    assert page.content == "\n\n".join([text] * 3)


def test_links_follow_the_base_element():
    page = read(f"{BODY}<p>{TEXT} <a href=b>b</a>", head="<base href='https://other.test/a/'>")
    assert "[b](https://other.test/a/b)" in page.content


@pytest.mark.parametrize(
    "post",
    [
        "<div class='topic-body crawler-post'><b>Joined 2019</b><div class=post>{}</div></div>",
        "<div class=postbody><p class=author>Joined 2019</p><div class=content>{}</div></div>",
        "<article class=message-body><div class=bbWrapper>{}</div></article><aside>Joined 2019</aside>",
        "<table><tr><td class=pls>Joined 2019<td class=t_f>{}</table>",
        "<div>Joined 2019</div><div id=post_message_1><blockquote class=postcontent>{}</blockquote></div>",
        "<table><tr><td class=alt2>Joined 2019<td class=alt1><div id=post_message_1>{}</div></table>",
        "<div class=cPost_contentWrap><div data-role=commentContent>{}</div>Joined 2019</div>",
        "<div>Joined 2019</div><div class=forum-message-text>{}</div>",
    ],
)
def test_forum_platforms(post):
    page = read(post.format(QUESTION) + post.format(ANSWER))
    assert page.content == f"{QUESTION}\n\n---\n\n{ANSWER}"
    assert [(post.content, post.opens_thread) for post in page.posts] == [(QUESTION, True), (ANSWER, False)]


def test_comments_are_content_on_a_forum_but_not_under_an_article():
    comment = f"<div class=comment><div class=comment-user>Ann</div><div class=content>{ANSWER}</div></div>"
    body = f"<div>{BODY}</div><div class=comments>{comment}</div>"
    assert read(body).content == CONTENT
    assert read(body, url="https://site.test/topic/12").content == f"{CONTENT}\n\n---\n\n{ANSWER}"


def test_a_comment_in_code_is_not_a_reply():
    code = '<pre>a() <span class="token comment"># why</span><div class=comment># and how</div></pre>'
    reply = f"<div class=reply><div class=reply-text>{ANSWER}</div></div>"
    page = read(f"<div>{BODY}{code}</div>{reply}", url="https://forum.site.test/12")
    assert "a() # why" in page.posts[0].content
    assert "# and how" in page.posts[0].content


def test_teasers_of_other_pages_do_not_outweigh_a_short_article():
    teasers = f"<li><h3><a href=/other>Another story of the day</a></h3><p>{ANSWER * 2}" * 8
    assert read(f"<div><div>{BODY}</div><ul>{teasers}</ul></div>").content == CONTENT


def test_a_quote_of_a_whole_earlier_post_is_not_repeated():
    post = "<div class=postbody><div class=content>{}</div></div>"
    replies = (
        TEXT * 2,
        f"<blockquote>Ann wrote:<p>{TEXT * 2}</blockquote>Yes.",
        f"<blockquote>{ANSWER * 3}</blockquote>",
    )
    assert [post.content for post in read("".join(map(post.format, replies))).posts[1:]] == [
        "Yes.",
        f"> {ANSWER * 3}",
    ]


MICRODATA = f"""<div itemscope itemtype="https://schema.org/Question"><div itemprop=text>{QUESTION}</div>
<div itemprop=suggestedAnswer><meta itemprop=upvoteCount content=-2><div itemprop=text>{TEXT}</div></div>
<div itemprop=acceptedAnswer><b itemprop=upvoteCount>1.2k</b><div itemprop=text>{ANSWER}</div></div></div>"""
SCORES = f"""<div class=question>{QUESTION}</div><div class=answer data-score=-2>{TEXT}</div>
<div class="answer accepted-answer" data-score=1200>{ANSWER}</div>"""
LINKED = {
    "@type": "QAPage",
    "mainEntity": {
        "text": QUESTION,
        "suggestedAnswer": [{"text": TEXT, "upvoteCount": -2}],
        "acceptedAnswer": {"text": f"<p>{ANSWER}</p>", "upvoteCount": "1200"},
    },
}
JSON_LD = f'<script type="application/ld+json">{json.dumps(LINKED)}</script>'
UNSCORED = "".join(f"<div class=cooked>{text}</div>" for text in (QUESTION, TEXT, ANSWER))


@pytest.mark.parametrize(
    "body", [MICRODATA, SCORES, JSON_LD, JSON_LD + UNSCORED, JSON_LD + UNSCORED.replace("cooked", "a")]
)
def test_votes_are_read_from_any_markup(body):
    page = read(body)
    assert {(post.content, post.votes, post.accepted, post.opens_thread) for post in page.posts} == {
        (QUESTION, None, False, True),
        (TEXT, -2, False, False),
        (ANSWER, 1200, True, False),
    }
    assert all(text in page.content for text in (QUESTION, TEXT, ANSWER))


@pytest.mark.parametrize(
    "extra",
    [
        "<span data-score=4>Rated</span>",
        "<div itemtype='https://schema.org/Question'><p itemprop=acceptedAnswer>Yes.</div>" * 2,
        '<script type="application/ld+json">{"acceptedAnswer": [1, {"text": 2}]</script>',
    ],
)
def test_an_article_with_a_rating_or_frequent_questions_is_no_thread(extra):
    page = read(f"<main>{BODY}{extra}</main>")
    assert not page.posts
    assert page.content.startswith(CONTENT)


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<div id=root></div><script src=app.js></script>", "needs JavaScript"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "needs JavaScript"),
        ("<div id=app>Loading…</div><script></script>", "needs JavaScript"),
        ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue", "bot check"),
        (f"<form id=challenge-form></form><p>{TEXT * 5}", "bot check"),
        ("<img src=a.png>", "no text"),
        ("<frameset></frameset>", "no text"),
    ],
)
def test_a_page_that_stands_in_for_the_real_one_is_refused(markup, cause):
    with pytest.raises(Failure, match=cause):
        extract(markup, URL)


def test_an_article_about_captchas_is_read():
    assert "CAPTCHA" in read(f"{BODY}<p>Add a CAPTCHA, and ask users to enable JavaScript.").content


def test_real_pages_come_out_safe():
    folder = data("pages")
    for line in (folder / "truth.jsonl").read_bytes().splitlines()[::4]:
        page = json.loads(line)
        body = gzip.decompress((folder / page["file"]).read_bytes())
        assert_safe(from_reply(body, f"text/html; charset={page['charset']}", page["url"]).content)


@pytest.mark.parametrize("name", ["gdpr-Paragraph", "related-option", "comment", "footer-note"])
@pytest.mark.parametrize("tag", ["p", "div"])
def test_a_paragraph_of_the_article_is_kept_whatever_its_class(tag, name):
    page = read(f"<main>{BODY}<{tag} class={name}>{ANSWER}</{tag}><p>{TEXT}</p></main>")
    assert page.content == f"{CONTENT}\n\n{ANSWER}\n\n{TEXT}"


def test_furniture_between_paragraphs_is_still_left_out():
    share = "<p class=share>Share on <a href=/a>one site</a></p>"
    signup = f"<div class=newsletter>{ANSWER}<input></div>"
    page = read(f"<main>{BODY}{share}<p>{TEXT}</p>{signup}<p>{TEXT}</p></main>")
    assert page.content == f"{CONTENT}\n\n{TEXT}\n\n{TEXT}"


@pytest.mark.parametrize(
    "box",
    [
        "<div class='admonition warning'><p class=admonition-title>Warning</p><p>{}</p></div>",
        "<details class=warning><summary>Warning</summary><p>{}</p></details>",
        "<div class=caution><h3 class=title>Warning</h3><p>{}</p></div>",
        "<aside class=starlight-aside><p>Warning</p><div class=callout><p>{}</p></div></aside>",
    ],
)
def test_a_warning_box_is_a_quote_under_its_title(box):
    page = read(f"<main>{BODY}{box.format(ANSWER)}</main>")
    assert page.content == f"{CONTENT}\n\n> **Warning**\n>\n> {ANSWER}"
