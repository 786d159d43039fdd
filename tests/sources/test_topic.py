import pytest

from lsp_search.common.hits import Hit
from lsp_search.sources.topic import is_off_topic
from tests.sources.asking import query

HOME_PAGES = ["Welcome to Python.org", "Download Python", "Python (programming language)", "Learn Python"] * 2
STREAMING = ["Reset your password", "Change your plan", "Watch on a TV", "Billing help", "Profiles"] * 2


def judged(text, titles, literal=True):
    hits = [Hit(title=title, url=f"https://example.org/{n}") for n, title in enumerate(titles)]
    return is_off_topic(hits, query(text), literal=literal)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("asyncio gather timeout", STREAMING),
        ("asyncio gather timeout", STREAMING[:2]),
        ("asyncio gather timeout", [*STREAMING[:9], "Gather your family"]),
        ("python asyncio await error", HOME_PAGES),
        ("python decorators", HOME_PAGES),
        ("python 异步读取文件", ["Python 教程", "Python 官网下载", "Python 入门"] * 2),
        ("如何读取配置文件", ["如何的意思", "如何_词典", "如何造句"]),
        ("asyncio gather timeout", ["今日天气", "新闻"]),
    ],
)
def test_off_topic(text, titles):
    assert judged(text, titles)


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("delete folders recursively", ["shutil.rmtree", "Remove a tree", "Deleting a folder"] * 3),
        ("python delete folder", ["Remove a directory in Python", "shutil.rmtree", "Python rmdir"]),
        ("bulk_create upsert", ["BulkCreate with conflicts", "QuerySet API", "Insert or update"] * 2),
        ("python 如何读取文件", ["Reading files in Python"] * 6),
        ("如何读取文件", ["Reading files"] * 6),
        ("读取配置文件", ["配置文件的加载", "解析 ini"] * 3),
        ("site:example.org -django", STREAMING),
        ("python", HOME_PAGES),
    ],
)
def test_honest_results_in_other_words(text, titles):
    assert not judged(text, titles)


def test_an_engine_that_searches_by_meaning_need_not_repeat_the_words():
    assert not judged("python delete folder", ["Remove a directory in Python"] * 8, literal=False)
    assert judged("python delete folder", STREAMING, literal=False)
