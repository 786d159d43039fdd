import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.markdown import sanitize
from lsp_search.common.page import Page, Post
from lsp_search.pages.convert import from_markdown, from_reply
from lsp_search.pages.digest.sentences import plain, sentences
from lsp_search.pages.summary import Summary, summarize, summarize_here
from tests.pages.safety import hostile_markdown

URL = "https://docs.test/client"
GUIDE = """# The client

The **client** sends [HTTP requests](https://docs.test/http) and keeps connections open.
It is safe to share between threads.

```sh
pip install client
```

## Timeouts

A timeout stops a request that takes too long. The timeout defaults to 5 seconds.
Pass `None` to wait for ever. A slow stream resets the timeout with each chunk.

```python
client = Client(timeout=10)
client.get(url)
```

## Proxies

A proxy is chosen from the environment. SOCKS proxies were added in version 2.1.
The `proxies` argument is deprecated. Each proxy has a pool of its own.

```python
client = Client(proxy="http://proxy.test")
client.get(url)
```

## Limits

| Option | Default |
|---|---|
| `max_connections` | 100 |
"""


def page(markdown, url=URL):
    return from_markdown(markdown, None, url)


def texts(points):
    return [point.text for point in points]


def thread(*answers):
    question = Post(
        content="Why is my build slow? It takes 90 seconds.\n\n```\nbuild()\n```", opens_thread=True
    )
    return Page(url=URL, title="Why is my build slow?", content="", posts=(question, *answers))


async def test_a_summary_is_the_page_s_own_words(worker):
    summary = await summarize(worker, [page(GUIDE)], None)
    assert summary.key_points[0].text == "The client sends HTTP requests and keeps connections open."
    assert len(summary.key_points) >= 5
    assert all(point.text in plain(GUIDE) and point.url == URL for point in summary.key_points)
    assert {(fact.context, fact.text) for fact in summary.key_data} == {
        ("Timeouts", "The timeout defaults to 5 seconds."),
        ("Proxies", "SOCKS proxies were added in version 2.1."),
        ("Proxies", "The `proxies` argument is deprecated."),
        ("Option | Default", "`max_connections` | 100"),
    }
    assert await summarize(worker, [], "anything") == Summary()


@pytest.mark.parametrize(
    ("query", "fragment"), [("how to use a proxy", ""), (None, "#proxies"), ("client", "#proxies")]
)
def test_a_query_or_fragment_focuses_every_part(query, fragment):
    summary = summarize_here([page(GUIDE, URL + fragment)], query)
    assert {point.link for point in summary.key_points[:4]} == {URL + "#proxies"}
    assert {fact.link for fact in summary.key_data} == {URL + "#proxies"}
    assert [(code.language, "proxy=" in code.text) for code in summary.code] == [("python", True)]


def test_the_answer_is_found_at_the_end_of_a_very_long_page():
    filler = "".join(
        f"## Topic {n}\n\n{f'Widget {n} is drawn in its own colour. ' * 20}\n\n" for n in range(400)
    )
    summary = summarize_here([page(filler + GUIDE)], "timeout")
    assert all("timeout" in text for text in texts(summary.key_points[:3]))


def test_a_page_without_headings_is_focused_too():
    filler = "".join(
        f"Widget {n} is drawn in colour, up to {n} times.\n\n```\ndraw({n})\n```\n\n" for n in range(2000)
    )
    answer = "The retry delay defaults to 3 seconds.\n\n```\nretry(delay=1)\n```"
    summary = summarize_here([page(filler + answer)], "retry delay")
    assert summary.key_points[0].text == summary.key_data[0].text == "The retry delay defaults to 3 seconds."
    assert summary.code[0].text == "retry(delay=1)"


def test_near_duplicates_are_dropped_and_each_point_cites_its_page():
    original = page("The client keeps each connection open for the next request to the same host.")
    copy = page(
        "The client keeps every connection open for the next request to the same host.\n\nRetries are off.",
        "https://copy.test/",
    )
    points = summarize_here([original, copy], None).key_points
    assert [point.url for point in points] == [URL, "https://copy.test/"]
    assert points[1].text == "Retries are off."


@pytest.mark.parametrize(
    ("votes", "best"), [((2, 300), "caches"), ((300, 2), "workers"), ((None, None), "workers")]
)
def test_votes_and_then_order_decide_between_answers(votes, best):
    answers = [
        Post(
            content=f"Adding more {word} makes the build much faster.\n\n```\nbuild({word}=4)\n```",
            votes=count,
        )
        for word, count in zip(("workers", "caches"), votes, strict=True)
    ]
    summary = summarize_here([thread(*answers)], None)
    assert best in summary.key_points[0].text
    assert summary.code[0].text == f"build({best}=4)"
    assert not summary.key_data


def test_chinese():
    content = """# 连接池

连接池会保持连接打开，下一次请求就不必重新握手。它可以在线程之间共享。

## 超时

超时会终止耗时过长的请求。超时时间默认为 5 秒。传入空值即可一直等待！读取超时在每收到一块数据后重新计时。

## 代理

代理从环境变量中读取。从 2.1 版本开始支持隧道代理。"""
    summary = summarize_here([page(content)], "如何设置超时")
    assert len(summary.key_points) >= 5
    assert all("超时" in text for text in texts(summary.key_points[:3]))
    assert texts(summary.key_data) == ["超时时间默认为 5 秒。"]


def test_plain_text_is_prose():
    read = from_reply(b"   A pool keeps connections\n   open. It saves a handshake.\n", "text/plain", URL)
    summary = summarize_here([read], None)
    assert (texts(summary.key_points), summary.code) == (
        ["A pool keeps connections open.", "It saves a handshake."],
        (),
    )


@pytest.mark.parametrize(
    "expected",
    [
        ["Use v1.2, e.g. Debian's build.", "Call `a. B` first!", "then stop.", "Why?"],
        ["It works (mostly. See below) today.", "`x` is next."],
        ["There is one catch to this:", "The pool is shared.[1]", "Note: It is not locked."],
        ["It is written in C.", "It has lists, maps, etc. and more."],
        ["[Edited]", "Pools in short", "The list [a] Python prints is shared (always)", "If so, lock it."],
        ['He said "try this:"', "Pools are shared."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_sentences_that_differ_only_in_a_number_just_fill_in():
    rows = " ".join(f"Worker {n} polls queue {n + 10}." for n in range(8))
    points = summarize_here([page(f"{rows} Backoff doubles after every attempt.")], None).key_points
    assert [point.text.split()[0] for point in points] == ["Worker", "Backoff", "Worker", "Worker", "Worker"]


def test_plain_text_keeps_only_code_spans():
    markdown = r"**Use** [`a*b*`](https://a.test/) _now_, a_b_c, 2 * 3 * 4, Vec\<T> &amp; <https://b.test>"
    assert plain(markdown) == "Use `a*b*` now, a_b_c, 2 * 3 * 4, Vec<T> & https://b.test"


@given(hostile_markdown, st.none() | st.text(max_size=20))
def test_any_page_can_be_summarised(markdown, query):
    content = sanitize(markdown, URL)
    pages = [Page(url=URL + "#a", title="", content=content, anchors={"a": 0}), thread(Post(content=content))]
    summary = summarize_here(pages, query)
    assert all(
        point.text.strip() and "\n" not in point.text for point in (*summary.key_points, *summary.key_data)
    )
