import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.markdown import sanitize
from lsp_search.common.markdown_reader import inline_text
from lsp_search.common.page import Page, Post
from lsp_search.pages.convert import from_markdown, from_reply
from lsp_search.pages.summary import Summary, summarize, summarize_here
from tests.pages.safety import assert_safe, hostile_markdown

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
    assert summary.key_points[0].text.startswith("The client sends HTTP requests and keeps connections open.")
    own_words = inline_text(GUIDE.replace("```", ""), keep_ticks=True)
    assert all(point.text in own_words and point.url == URL for point in summary.key_points)
    assert {(fact.context, fact.text) for fact in summary.key_data} == {
        ("Timeouts", "The timeout defaults to 5 seconds."),
        ("Proxies", "SOCKS proxies were added in version 2.1."),
        ("Option | Default", "`max_connections` | 100"),
    }
    assert not summary.passages
    assert await summarize(worker, [], "anything") == Summary()


@pytest.mark.parametrize(
    ("query", "fragment"), [("how to use a proxy", ""), (None, "#proxies"), ("client", "#proxies")]
)
def test_a_query_or_fragment_focuses_every_part(query, fragment):
    summary = summarize_here([page(GUIDE, URL + fragment)], query)
    assert {point.link for point in summary.key_points[:2] + summary.key_data} == {URL + "#proxies"}
    assert [(code.language, "proxy=" in code.text) for code in summary.code] == [("python", True)]


def test_the_answer_is_found_at_the_end_of_a_very_long_page():
    filler = "".join(
        f"## Topic {n}\n\n{f'Widget {n} is drawn in its own colour. ' * 20}\n\n" for n in range(400)
    )
    summary = summarize_here([page(filler + GUIDE)], "timeout")
    assert summary.passages[0].markdown.startswith("## Timeouts")
    assert all("timeout" in text for text in texts(summary.key_points[:2]))


def test_a_page_without_headings_is_focused_too():
    filler = "".join(
        f"Widget {n} is drawn in colour, up to {n} times.\n\n```\ndraw({n})\n```\n\n" for n in range(2000)
    )
    answer = "The retry delay defaults to 3 seconds.\n\n```\nretry(delay=1)\n```"
    summary = summarize_here([page(filler + answer)], "retry delay")
    assert summary.key_points[0].text == "The retry delay defaults to 3 seconds."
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
    assert best in summarize_here([thread(*answers)], "slow build").passages[0].markdown
    assert summary.code[0].text == f"build({best}=4)"
    assert not summary.key_data


def test_a_report_is_summarised_while_it_has_no_real_reply():
    summary = summarize_here([thread(Post(content="Thanks!", votes=0))], "slow build")
    assert "90 seconds" in summary.key_points[0].text


def test_chinese():
    content = """# 连接池

连接池会保持连接打开，下一次请求就不必重新握手。它可以在线程之间共享。

## 超时

超时会终止耗时过长的请求。超时时间默认为 5 秒。传入空值即可一直等待！读取超时在每收到一块数据后重新计时。

## 代理

代理从环境变量中读取。从 2.1 版本开始支持隧道代理。"""
    summary = summarize_here([page(content)], "如何设置超时")
    assert summary.passages[0].markdown.startswith("## 超时")
    assert "超时时间默认为 5 秒。" in texts(summary.key_points + summary.key_data)


def test_plain_text_is_prose():
    read = from_reply(b"   A pool keeps connections\n   open. It saves a handshake.\n", "text/plain", URL)
    summary = summarize_here([read], None)
    assert (texts(summary.key_points), summary.code) == (
        ["A pool keeps connections open. It saves a handshake."],
        (),
    )


def test_a_question_gets_the_whole_passage_and_nothing_is_said_twice():
    summary = summarize_here([page(GUIDE)], "how long is the timeout")
    passage = summary.passages[0]
    assert (passage.title, passage.link) == ("The client › Timeouts", URL + "#timeouts")
    assert passage.markdown == GUIDE[GUIDE.index("## Timeouts") : GUIDE.index("\n\n## Proxies")]
    assert all(said.quoted for said in (*summary.key_points, *summary.key_data, *summary.code))
    assert not set(texts(summary.key_points)) & set(texts(summary.key_data))


def test_a_question_that_nothing_matches_gets_no_passage():
    summary = summarize_here([page(GUIDE)], "zebra")
    assert summary.key_points
    assert not summary.passages


def test_each_page_gives_its_passage_unless_it_is_a_copy_or_beside_the_point():
    others = [
        page(GUIDE, "https://copy.test/"),
        page("# Cooking\n\nA slow oven is best for bread.", "https://bread.test/"),
        page("# Streams\n\nA stream that is too slow gets a timeout.", "https://streams.test/"),
    ]
    summary = summarize_here([page(GUIDE), *others], "slow stream timeout")
    assert [passage.url for passage in summary.passages] == [URL, "https://streams.test/"]


def test_a_sentence_keeps_its_subject():
    long = "The `strict` option is read by the parser when " + "a request is checked and " * 12 + "sent."
    summary = summarize_here([page(f"## `strict`\n\n{long} If True, it fails. This is slow.")], None)
    assert [(point.context, point.text) for point in summary.key_points] == [
        ("strict", f"{long} If True, it fails. This is slow.")
    ]


@pytest.mark.parametrize(
    ("markdown", "data"),
    [
        ("Changed in Tea 3.1:\n\nLeaves are rinsed.", ["Changed in Tea 3.1: Leaves are rinsed."]),
        ("Changed in Tea 3.1:\n\n```\nrinse()\n```", []),
        ("Default: `None`", ["Default: `None`"]),
        ("A pot holds at most 6 cups.", ["A pot holds at most 6 cups."]),
        ("By default it is served in a cup.", []),
        ("The default is the following:", []),
        ("Is the limit 5 cups?", []),
    ],
)
def test_key_data_states_a_real_figure(markdown, data):
    opening = "# Tea\n\nTea is a drink that is made from tea leaves.\n\nKettles boil the water for good tea."
    assert texts(summarize_here([page(f"{opening}\n\n## More\n\n{markdown}")], None).key_data) == data


@given(hostile_markdown, st.none() | st.text(max_size=20))
def test_any_page_can_be_summarised(markdown, query):
    content = sanitize(markdown, URL)
    pages = [Page(url=URL + "#a", title="", content=content, anchors={"a": 0}), thread(Post(content=content))]
    summary = summarize_here(pages, query)
    for passage in summary.passages:
        assert_safe(passage.markdown)
    assert all(
        point.text.strip() and "\n" not in point.text for point in (*summary.key_points, *summary.key_data)
    )
