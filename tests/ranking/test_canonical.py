import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.provisional import urls

from lsp_search.ranking.canonical import page_key

SAME_PAGE = [
    "https://example.com/a http://www.EXAMPLE.com:80/a/ https://m.example.com/a#part https://example.com./x/../%61",
    "https://example.com/a?id=1&p=2 https://example.com/a?p=2&utm_source=x&id=1&gclid=y&ref=news.example.org",
    "https://example.com/docs/ https://example.com/docs/index.html https://example.com/zh-cn/docs",
    "https://stackoverflow.com/questions/11/how-to https://stackoverflow.com/q/11/999 "
    "https://stackoverflow.com/questions/11/old-title/22#22 https://stackoverflow.com/questions/11?rq=1",
    "https://github.com/Org/Repo/issues/5#issuecomment-1 https://github.com/org/repo/pull/5",
    "https://github.com/Org/Repo https://github.com/org/repo?tab=readme-ov-file",
    "https://docs.python.org/3/library/os.html https://docs.python.org/zh-cn/3/library/os.html?highlight=os "
    "https://docs.python.org/fr/3/library/os.html",
    "https://developer.mozilla.org/en-US/docs/Web/API https://developer.mozilla.org/ja/docs/Web/API",
    "https://learn.microsoft.com/en-us/dotnet/csharp https://docs.microsoft.com/de-de/dotnet/csharp?WT.mc_id=1",
    "https://www.php.net/manual/en/function.strlen.php https://www.php.net/manual/zh/function.strlen.php",
    "https://react.dev/learn https://zh-hans.react.dev/learn",
    "https://en.wikipedia.org/wiki/Heap https://en.m.wikipedia.org/wiki/Heap",
    "https://www.reddit.com/r/rust/comments/abc/title/ https://old.reddit.com/r/rust/comments/abc",
    "https://bücher.example/a https://xn--bcher-kva.example/a",
]
DIFFERENT_PAGES = [
    "https://example.com/a https://example.com/A https://example.com:8443/a https://blog.example.com/a",
    "https://example.com/a/b https://example.com/a%2Fb",
    "https://example.com/view?id=1 https://example.com/view?id=2 https://example.com/view",
    "https://example.com/?lang=python https://example.com/?lang=rust https://example.com/?ref=main",
    "https://example.com/#/install https://example.com/#/usage",
    "https://example.com/it/news https://example.com/id/news https://example.com/news",
    "https://stackoverflow.com/q/11 https://stackoverflow.com/a/11 https://ru.stackoverflow.com/q/11 "
    "https://superuser.com/q/11",
    "https://stackoverflow.com/questions/tagged/go https://stackoverflow.com/questions/tagged/c",
    "https://github.com/zh-cn/a https://github.com/pt-br/a https://github.com/a",
    "https://github.com/o/r/pull/5 https://github.com/o/r/pull/5/files https://github.com/o/r/pull/6",
    "https://docs.python.org/3.8/library/os.html https://docs.python.org/3.12/library/os.html",
    "https://en.wikipedia.org/wiki/Go https://de.wikipedia.org/wiki/Go",
    "https://m.me/a https://me/a https://amp.dev/a https://dev/a",
]


@pytest.mark.parametrize("addresses", SAME_PAGE)
def test_addresses_of_one_page_share_a_key(addresses):
    assert len({page_key(url) for url in addresses.split()}) == 1


@pytest.mark.parametrize("addresses", DIFFERENT_PAGES)
def test_different_pages_keep_their_own(addresses):
    assert len({page_key(url) for url in addresses.split()}) == len(addresses.split())


@given(urls() | st.text().map("https://{}".format))
def test_the_scheme_never_changes_a_key(url):
    rest = url.partition("://")[2]
    keys = page_key(f"http://{rest}"), page_key(f"https://{rest}")
    assert keys[0] == keys[1] or keys == (f"http://{rest}", f"https://{rest}")  # unreadable: left as it is
