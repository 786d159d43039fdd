"""Stack Exchange and GitHub, through their APIs. The replies are constructed from their documentation."""

import pytest
from hypothesis import given
from msgspec import json
from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.pages.summary import summarize_here
from lsp_search.pages.threads import github, stackexchange
from tests.pages.safety import assert_safe, hostile_html, hostile_markdown
from tests.support.loopback import Reply

QUESTION = "https://stackoverflow.com/questions/7/why-slow"
ISSUE = "https://github.com/acme/pool/issues/5"
REPORT = """<!-- Please fill in every part -->
### Describe the bug
The build fails with an out of memory error after the update.
### System Info
Tested with version 4.1.0 on a laptop, with 16 GB.
### Logs
_No response_
### Validations
- [x] Follow our Code of Conduct
"""


def answer(number, score, text, **more):
    return {"answer_id": number, "question_id": 7, "score": score, "body": f"<p>{text}</p>"} | more


@pytest.fixture
def question(web):
    asked = {"title": "Why is &quot;get&quot; slow?", "score": 1, "body": "<p>It takes a second.</p>"}
    details = {
        "owner": {"display_name": "Ren&#233;"},
        "creation_date": 1600000000,
        "content_license": "CC BY-SA 4.0",
    }
    answers = [
        answer(1, 90, "Popular."),
        answer(2, 12, "Right.", is_accepted=True, **details),
        answer(3, 2, "Late."),
    ]
    web.routes["/stackexchange/questions/7"] = Reply({"items": [asked]})
    web.routes["/stackexchange/questions/7/answers"] = Reply({"items": answers})
    web.routes["/stackexchange/answers/3"] = Reply({"items": answers[2:]})


@pytest.mark.parametrize(
    ("url", "found"),
    [
        (QUESTION, ("stackoverflow", 7, None)),
        (QUESTION + "/9#9", ("stackoverflow", 7, 9)),
        ("https://unix.stackexchange.com/q/7/123", ("unix", 7, None)),
        ("https://www.superuser.com/a/9", ("superuser", None, 9)),
        ("https://ru.stackoverflow.com/questions/7", ("ru.stackoverflow", 7, None)),
        ("https://mathoverflow.net/questions/7/a", ("mathoverflow.net", 7, None)),
        ("https://stackoverflow.com/questions/tagged/python", None),
        ("https://stackoverflow.com.other.test/questions/7", None),
    ],
)
def test_question_addresses(url, found):
    assert stackexchange.question_at(url) == found


async def test_the_accepted_answer_comes_first_with_its_credit(reader, settings, web, question):
    page = await reader.read(QUESTION + "#3", replace(settings, stackexchange_key="quota"))
    assert page.title == 'Why is "get" slow?'
    assert [(post.content, post.votes) for post in page.posts[1:]] == [
        ("Right.", 12),
        ("Popular.", 90),
        ("Late.", 2),
    ]
    credit = "12 votes · René · 2020-09-13 · [CC BY-SA 4.0](https://stackoverflow.com/a/2)"
    assert f"## Accepted answer\n\n{credit}\n\nRight." in page.content
    assert page.content.split("\n")[page.anchors["3"] + 4] == "Late."
    assert [(sent.params["site"], sent.params["key"]) for sent in web.requests] == [
        ("stackoverflow", "quota")
    ] * 2


@pytest.mark.parametrize(("tags", "language"), [(["python", "pandas"], "python"), (["python", "rust"], "")])
def test_code_takes_its_language_from_the_tags(tags, language):
    replies = [json.encode({"items": [{"tags": tags, "body": "<pre>a</pre><pre class=lang-sql>b</pre>"}]})]
    page = stackexchange.to_page(replies, stackexchange.question_at(QUESTION), QUESTION, "en")
    assert page.posts[0].content == f"```{language}\na\n```\n\n```sql\nb\n```"


async def test_a_link_to_an_answer_shows_it_first(reader, settings, question):
    page = await reader.read("https://stackoverflow.com/a/3", replace(settings, locale="zh-CN"))
    assert [post.content for post in page.posts[1:]] == ["Late.", "Right.", "Popular."]
    assert "## 已采纳的回答" in page.content


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply({"items": []}), "no such post"),
        (Reply({"items": [{"score": "many"}]}), "not understood"),
        (
            Reply({"error_id": 502, "error_name": "throttle_violation", "error_message": "a"}, 400),
            "Stack Exchange",
        ),
    ],
)
async def test_a_question_that_cannot_be_had(reader, settings, web, reply, cause):
    web.routes["/stackexchange"] = reply
    with pytest.raises(Failure, match=cause):
        await reader.read(QUESTION, settings)


def comment(number, body, **more):
    return {"html_url": f"{ISSUE}#issuecomment-{number}", "body": body, "user": {"login": "ann"}} | more


@pytest.fixture
def issue(web):
    state = {"state": "closed", "state_reason": "completed", "closed_at": "2026-03-01T10:00:00Z"}
    comments = [
        comment(1, "+1"),
        comment(2, "Could you share a reproduction?", author_association="MEMBER", user=None),
        comment(
            3, "A workaround is to turn source maps off:\n```js\nsourcemap: false\n```", reactions={"+1": 40}
        ),
        comment(4, "This issue is stale.", user={"login": "stale[bot]", "type": "Bot"}),
        comment(5, "This was fixed in 4.1.2.", author_association="OWNER", created_at="2026-03-01T10:00:00Z"),
    ]
    web.routes["/github/repos/acme/pool/issues/5"] = Reply({"title": "Build fails", "body": REPORT} | state)
    web.routes["/github/repos/acme/pool/issues/5/comments"] = Reply(comments)


async def test_an_issue_shows_its_state_and_what_solved_it(reader, settings, web, issue):
    page = await reader.read(ISSUE + "#issuecomment-5", replace(settings, github_token="token"))
    assert page.content.startswith("# Build fails\n\n**Closed as completed 2026-03-01**")
    assert [(post.url[-1], post.accepted) for post in page.posts[1:]] == [
        ("3", True),
        ("5", True),
        ("2", False),
    ]
    assert page.content.split("\n")[page.anchors["issuecomment-5"] + 2] == "This was fixed in 4.1.2."
    assert [fix.version for fix in page.fixes] == ["4.1.2"]
    assert {sent.headers["authorization"] for sent in web.requests} == {"Bearer token"}


async def test_the_summary_of_an_issue_is_its_solution_and_not_its_template(reader, settings, issue):
    summary = summarize_here([await reader.read(ISSUE, settings)], None)
    points = [point.text for point in summary.key_points]
    assert set(points[:2]) == {"A workaround is to turn source maps off:", "This was fixed in 4.1.2."}
    assert not [point for point in points if "Conduct" in point or "response" in point or "laptop" in point]
    assert not summary.key_data
    assert [(code.text, code.link) for code in summary.code] == [
        ("sourcemap: false", f"{ISSUE}#issuecomment-3")
    ]


async def test_the_end_of_a_long_thread_is_read(reader, settings, web):
    web.routes["/github/repos/acme/pool/issues/5"] = Reply({"title": "Long", "body": None, "comments": 450})
    web.routes["/github/repos/acme/pool/issues/5/comments"] = lambda request: Reply(
        [comment(n, f"On page {request.params.get('page', 1)}.") for n in range(100)]
    )
    page = await reader.read("https://github.com/acme/pool/pull/5/files", settings)
    assert {post.content for post in page.posts[1:]} == {"On page 1.", "On page 4.", "On page 5."}
    assert page.content.endswith("150 more comments are on the site.")


@given(hostile_markdown, hostile_markdown)
def test_no_part_of_an_issue_is_trusted(one, other):
    hostile = {"body": one, "user": {"login": other}, "html_url": other, "created_at": other}
    report = hostile | {
        "title": other,
        "body": other,
        "milestone": {"title": one},
        "state": "closed",
        "closed_at": one,
    }
    assert_safe(github.to_page([json.encode(report), json.encode([hostile])], ISSUE, "en").content)


@given(hostile_html, hostile_markdown)
def test_no_part_of_a_question_is_trusted(body, text):
    item = {"title": text, "body": body, "owner": {"display_name": text}, "content_license": text}
    replies = [json.encode({"items": [item]})] * 2
    assert_safe(stackexchange.to_page(replies, stackexchange.question_at(QUESTION), QUESTION, "en").content)
